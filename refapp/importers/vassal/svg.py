"""Rendering a module's SVG pictures.

An SVG may refer to any file or URL, so each is first made self-contained from the module alone. Rendering may
also take unbounded time, so it runs in a separate process.
"""

import base64
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from refapp.importers.vassal.archive import Archive, BadXml, parse_xml

MAX_SECONDS_A_PICTURE = 2  # on average; a card takes 0.05
MAX_SECONDS = 300
START_SECONDS = 15
MAX_LINKED_FILES = 50

_SVG = "{http://www.w3.org/2000/svg}"
_RASTER_TYPES = {b"\x89PNG": "image/png", b"\xff\xd8": "image/jpeg", b"GIF8": "image/gif"}


@dataclass(frozen=True)
class RenderedSvg:
    png: Path
    text: str  # the words that it holds as text


def render_svgs(names: Iterable[str], archive: Archive, scratch: Path) -> dict[str, RenderedSvg]:
    """The rendered SVGs by name. One that is missing or fails to render is left out."""
    svgs = {}
    for number, name in enumerate(names):
        try:
            svg = parse_xml(archive.read_image(name) or b"")
            text = " ".join(" ".join(element.itertext()) for element in svg.iter(f"{_SVG}text"))
            _embed_links(svg, archive)
            (scratch / f"{number:06}.svg").write_bytes(tostring(svg))
        except (BadXml, RecursionError):
            continue
        svgs[name] = RenderedSvg(scratch / f"{number:06}.png", " ".join(text.split()))
    if svgs:
        _run_renderer(scratch, min(START_SECONDS + MAX_SECONDS_A_PICTURE * len(svgs), MAX_SECONDS))
    return {name: svg for name, svg in svgs.items() if svg.png.exists()}


def _run_renderer(folder: Path, seconds: float) -> None:
    renderer = Path(__file__).with_name("svg_renderer.py")
    try:
        subprocess.run([sys.executable, "-P", renderer, folder], capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return  # use the pictures that were rendered in time


def _embed_links(svg: Element, archive: Archive) -> None:
    """Puts the module's own files in place of links to them, and removes every other outside link."""
    embedded: set[str] = set()
    waiting = list(svg.iter())
    while waiting:
        element = waiting.pop()
        for key in [key for key in element.attrib if key.rpartition("}")[2] == "href"]:
            link = element.attrib.pop(key).strip()
            file, _, fragment = link.partition("#")
            is_use = element.tag == f"{_SVG}use"
            if is_use and file and file not in embedded and len(embedded) < MAX_LINKED_FILES:
                embedded.add(file)
                library = parse_xml(archive.read_image(file) or b"")
                SubElement(svg, f"{_SVG}defs").extend(library)
                waiting += library.iter()
            if is_use or (not file and not element.tag.endswith(("image", "Image"))):
                element.set(key, f"#{fragment}")
            elif url := _raster_url(link, archive):
                element.set(key, url)


def _raster_url(link: str, archive: Archive) -> str | None:
    """The picture's own bytes say what it is: drawing programs write types such as "img/png"."""
    try:
        is_inline = link.startswith("data:")
        data = base64.b64decode(link.partition(",")[2] + "==") if is_inline else archive.read_image(link)
    except ValueError:
        return None
    for signature, media_type in _RASTER_TYPES.items():
        if data and data.startswith(signature):
            return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
    return None
