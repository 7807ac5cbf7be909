"""What is repaired after OCR has read a sheet."""

import pypdfium2
import pytest

from refapp.importers.geometry import Box
from refapp.importers.pictures import ocr
from refapp.importers.pictures.words import Line, Word
from refapp.importers.rulebooks.page_layout import model
from refapp.importers.rulebooks.page_layout.fragments import fragments_of
from refapp.importers.rulebooks.page_layout.margins import drop_running_heads
from refapp.importers.rulebooks.readers.pdf import scans
from refapp.importers.rulebooks.readers.pdf.misreadings import repaired
from tests.importers.rulebooks.test_drawn_pages import TEXT, Book


def line(text, confidence):
    return Line(tuple(Word(word, Box(0, 0, 1, 1), confidence) for word in text.split()))


@pytest.mark.parametrize(
    "read, confidence, printed",
    [
        ("Flayer attacics.", 0.6, "Player attacks."),
        ("Flayer", 0.99, "Flayer"),
        ("Forts", 0.6, "Forts"),
        ("815 batties", 0.6, "815 batties"),
        ("12.5.1In Phase:The toRetreat", 0.99, "12.5.1 In Phase: The to Retreat"),
        ("HuRRICANE", 0.6, "HURRICANE"),
    ],
)
def test_a_doubtful_word_is_spelt_as_the_book_spells_it(read, confidence, printed):
    clear = line("player attacks forts ports to retreat " * 3, 0.99)
    assert repaired([[clear], [line(read, confidence)]])[1][0].text == printed


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the extra ocr")
def test_a_line_that_ocr_passes_over_is_read(tmp_path, monkeypatch):
    book = Book(tmp_path / "book.pdf")
    book.prose(40, 100)
    book.save()
    read_lines = ocr.read_lines
    monkeypatch.setattr(ocr, "read_lines", lambda *given: read_lines(*given)[1:])
    monkeypatch.setattr(scans, "PIXELS", 1200)
    with pypdfium2.PdfDocument(book.path) as pdf:
        lines = scans.read_scan(pdf[0]).lines
    assert " ".join(one.text for one in lines) == TEXT


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the extra ocr")
def test_the_words_on_a_scanned_counter_stay_out_of_the_text_beside_it(tmp_path, monkeypatch):
    book = Book(tmp_path / "book.pdf")
    book.rect(60, 670, 36, 36)
    book.words(66, 112, "Tired")
    book.prose(102, 100)
    book.save()
    monkeypatch.setattr(scans, "PIXELS", 1200)
    with pypdfium2.PdfDocument(book.path) as pdf:
        scan = scans.read_scan(pdf[0])
    assert " ".join(one.text for one in scan.lines) == f"{TEXT} Tired"
    assert any(picture.holds(scan.lines[-1].box) for picture in scan.pictures)


def test_page_numbers_go_though_each_sheet_lay_differently():
    pages = []
    for index, title in enumerate(["Fords", "Ridges", "Woods", "Fog", "Rain", "Roads"]):
        placed = [(title, 100 + 20 * index), (str(index + 3), 745 + 7 * index)]
        words = [model.Word(text, 40, 70, baseline, model.Type("", 10)) for text, baseline in placed]
        pages.append(
            model.Page(
                str(index + 1), fragments_of(words), [], model.Sheet(index + 1, 600, 800, is_scan=True)
            )
        )
    drop_running_heads(pages)
    assert [(page.label, len(page.fragments)) for page in pages] == [(str(label), 1) for label in range(3, 9)]
