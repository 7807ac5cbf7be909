"""RapidOCR's two networks: one outlines the lines of text, and the other reads a strip of pixels.

The reading network is run directly. The library pads every strip to the width of a long word, which makes
a table of digits several times slower, and it drops each character's place and confidence.
"""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
import rapidocr
from numpy.typing import NDArray

from refapp.importers.geometry import Box
from refapp.importers.pictures.words import Line, Word

Pixels = NDArray[np.uint8]
Outline = NDArray[np.float32]  # four corners, clockwise from the top left

MAX_SIDE = 2000  # of the copy in which lines are looked for
MIN_SIDE = 480
MAX_LINES = 4000
STRIP_HEIGHT = 48
MAX_STRIP_WIDTH = 4800
# The network also knows Chinese and Japanese, and would take a dash or a dot for one of their characters.
LOOK_ALIKES = {"一": "—", "ー": "—", "―": "—", "─": "—", "−": "-", "‐": "-", "・": "•", "·": "•", "●": "•"}


@dataclass(frozen=True)
class Character:
    text: str
    place: float  # of its middle, as a fraction of the strip's width
    confidence: float


@cache
def _network(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    path = Path(rapidocr.__file__).parent / "models" / f"PP-OCRv6_{name}_small.onnx"
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _run(name: str, pixels: Pixels) -> NDArray[np.float32]:
    batch = cv2.dnn.blobFromImage(pixels, 1 / 127.5, mean=(127.5, 127.5, 127.5), swapRB=True)
    output: NDArray[np.float32] = _network(name).run(None, {"x": batch})[0]
    return output


def resize(pixels: Pixels, width: int, height: int) -> Pixels:
    method = cv2.INTER_AREA if height < pixels.shape[0] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=method))


def find_outlines(pixels: Pixels, max_side: int = MAX_SIDE) -> list[Outline]:
    from rapidocr.ch_ppocr_det.utils import DBPostProcess  # slow to load, and single lines need none of it

    height, width = pixels.shape[:2]
    scale = min(max(1, MIN_SIDE / max(height, width)), max_side / max(height, width))
    size = [max(32, round(side * scale / 32) * 32) for side in (width, height)]
    find = DBPostProcess(0.3, 0.5, max_candidates=MAX_LINES, unclip_ratio=1.6, use_dilation=True)
    outlines, _ = find(_run("det", resize(pixels, *size)), (height, width))
    return sorted((np.asarray(corners, np.float32) for corners in outlines), key=lambda o: (o[0, 1], o[0, 0]))


@cache
def _alphabet() -> tuple[list[str], NDArray[np.intp], NDArray[np.intp]]:
    """The characters that are read, the network's outputs in their order, and where each one's start."""
    known = ["", *_network("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    outputs = sorted((_plain(text), index) for index, text in enumerate(known) if _is_western(_plain(text)))
    alphabet, starts = np.unique([text for text, _ in outputs], return_index=True)
    return alphabet.tolist(), np.array([index for _, index in outputs]), starts


@cache
def _ones() -> list[int]:
    """The places of 1 and l in the alphabet. Many faces print them alike, so only the context can tell."""
    return [_alphabet()[0].index(sign) for sign in "1l"]


@cache
def _letters_and_digits() -> NDArray[np.bool_]:
    return np.array([text.isalnum() for text in _alphabet()[0]])


def _plain(character: str) -> str:
    if "！" <= character <= "～":
        return unicodedata.normalize("NFKC", character)
    return LOOK_ALIKES.get(character, character)


def _is_western(character: str) -> bool:
    """Latin letters, punctuation, arrows, mathematical signs and dingbats."""
    return character < "\u0180" or "\u2010" <= character < "\u2800"


def _chances(strip: Pixels) -> NDArray[np.float32]:
    """For each step along a strip, the chance of each character of the alphabet. The first is none."""
    height, width = strip.shape[:2]
    width = min(max(round(width * STRIP_HEIGHT / height), 16), MAX_STRIP_WIDTH)
    _, outputs, starts = _alphabet()
    steps = _run("rec", resize(strip, width, STRIP_HEIGHT))[0]
    return np.add.reduceat(steps[:, outputs], starts, axis=1)


def read_strip(strip: Pixels) -> list[Character]:
    """The characters of one line of text, spaces included."""
    alphabet = _alphabet()[0]
    chances = _chances(strip)
    best = chances.argmax(axis=1)
    ones, letters = _ones(), _letters_and_digits()
    runs = [
        list(group) for index, group in groupby(range(len(best)), key=best.__getitem__) if alphabet[index]
    ]
    characters = []
    for run, following in pairwise([*runs, []]):
        index = best[run[0]]
        alike = ones if index in ones else [index]
        confidence = float(chances[run][:, alike].sum(axis=1).max())
        if following:  # a thin letter that was nearly read between the two may have been lost
            others = letters.copy()
            others[[index, best[following[0]]]] = False
            confidence = min(
                confidence, 1 - float(chances[run[-1] + 1 : following[0], others].max(initial=0))
            )
        characters.append(Character(alphabet[index], (run[0] + run[-1] + 1) / 2 / len(best), confidence))
    return characters


def cut_out(pixels: Pixels, outline: Outline) -> Pixels:
    width = max(2, round(float(np.linalg.norm(outline[1] - outline[0]))))
    height = max(2, round(float(np.linalg.norm(outline[3] - outline[0]))))
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    transform = cv2.getPerspectiveTransform(outline, corners)
    strip = cv2.warpPerspective(
        pixels, transform, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(strip)


def read_outlines(pixels: Pixels, outlines: Sequence[Outline]) -> list[Line | None]:
    return [_line(read_strip(cut_out(pixels, outline)), outline) for outline in outlines]


def _line(characters: list[Character], outline: Outline) -> Line | None:
    across, down = outline[1] - outline[0], outline[3] - outline[0]
    half_letter = math.hypot(*down) / max(math.hypot(*across), 1) / 5
    words = []
    for is_space, group in groupby(characters, key=lambda character: character.text == " "):
        letters = list(group)
        if is_space:
            continue
        start, end = max(letters[0].place - half_letter, 0), min(letters[-1].place + half_letter, 1)
        left, top = (outline[0] + across * start).tolist()
        right, bottom = (outline[0] + across * end + down).tolist()
        text = "".join(letter.text for letter in letters)
        words.append(Word(text, Box(left, top, right, bottom), min(letter.confidence for letter in letters)))
    return Line(tuple(words), float(across[1] / max(across[0], 1))) if words else None
