import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from benchmarks.invented_book import invent, write_pdf
from refapp.importers.detect import detect_kind
from refapp.importers.draft import ImportRefused
from refapp.importers.job import Options
from refapp.importers.rulebooks.page_layout.model import Type, Word
from refapp.importers.rulebooks.readers import pdf
from refapp.importers.rulebooks.readers.pdf.words import _whole_words
from refapp.importers.run import import_file
from refapp.importers.store.games import Target
from tests.importers.rulebooks.books import import_rulebook, read_book
from tests.importers.rulebooks.test_drawn_pages import Book

LINE = "A picket holds the ford until the column has crossed it."


@pytest.fixture
def drawn(tmp_path):
    """drawn(page, ...) where a page is a list of (x, line, text), each perhaps with a font and size."""

    def draw(*pages, turned=False, **options):
        canvas = Canvas(str(tmp_path / "book.pdf"), **options)
        for page in pages:
            if turned:
                canvas.transform(0, 1, -1, 0, 800, 0)
            for x, line, text, *font in page:
                canvas.setFont(*(font or ("Times-Roman", 10)))
                canvas.drawString(x, 780 - 12 * line, text)
            canvas.showPage()
        canvas.save()
        return tmp_path / "book.pdf"

    return draw


def heading(x, line, text):
    return x, line, text, "Times-Bold", 13


def test_pages_have_their_printed_numbers_and_progress_is_told(tmp_path):
    path, told = write_pdf(tmp_path / "book.pdf", invent()), []
    sections = read_book(path, progress=lambda done, total: told.append((done, total))).sections
    pages = told[-1][1]
    assert list(dict.fromkeys(told)) == [(page, pages) for page in range(1, pages + 1)]
    assert (sections[0].page, sections[-1].page) == ("11", str(10 + pages))


def test_broken_words_are_mended_and_true_hyphens_stay(drawn, texts):
    lines = [
        "A counter-attack needs a garrison. The gar-",
        "rison may then make a second counter-",
        "attack.",
    ]
    path = drawn([heading(40, 0, "1.1 Sallies"), *((40, at, line) for at, line in enumerate(lines, 2))])
    assert texts(path)["1.1"] == [
        "A counter-attack needs a garrison. The garrison may then make a second counter-attack."
    ]


def test_a_sidebar_does_not_cut_a_sentence(drawn, texts):
    note = "Design Note: The fords were very deep."
    page = [
        heading(40, 0, "1.1 Fords"),
        (40, 2, LINE),
        (40, 3, "The column then marches on to the ridge, where it may"),
    ]
    page += [
        (50, 6, note, "Helvetica", 8),
        (300, 0, "rest for one turn before it goes on to the village."),
        (300, 1, LINE),
    ]
    page += [(300, 2, LINE)]
    first, second, *_ = texts(drawn(page))["1.1"]
    assert "where it may rest for one turn" in first
    assert second == note


def test_a_wide_heading_starts_new_columns(drawn, texts):
    page = [heading(240, 6, "2.0 Fighting At The Ford"), heading(240, 0, "1.0 Marching To The Ford")]
    for top, words in ((2, ("One", "Two")), (8, ("Three", "Four"))):
        for x, word in zip((40, 300), words, strict=True):
            page += [
                (x, top, f"{word} pickets hold the ford until the column has"),
                (x, top + 1, "crossed it."),
            ]
    book = texts(drawn(page))
    assert [text.split()[0] for text in book["1.0"] + book["2.0"]] == ["One", "Two", "Three", "Four"]


@pytest.mark.parametrize("turned", [False, True])
def test_a_table_keeps_its_empty_cells(drawn, texts, turned):
    rows = (("Terrain", "Cost", "Shift"), ("Ford", "", "1L"), ("Ridge", "2", "2L"))
    cells = [(40 + 90 * x, 4 + y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert texts(drawn([heading(40, 0, "1.1 Terrain"), (40, 2, LINE), *cells], turned=turned))["1.1"] == [
        LINE,
        rows,
    ]


def test_digits_that_stand_in_for_tabs_keep_their_columns(tmp_path, texts):
    """InDesign marks a run of tabs and ones as replaced text, and PDFium then gives them all one place."""
    rows = (("Die", "Att", "Def"), *((str(roll), "1", "1") for roll in range(2, 7)))
    canvas = Canvas(str(tmp_path / "book.pdf"))
    canvas.setFont("Times-Roman", 10)
    canvas.drawString(40, 780, f"1.1 {LINE}")
    canvas.drawString(40, 760, f"1.2 {LINE}")
    for at, row in enumerate(rows):
        canvas.drawString(40, 730 - 14 * at, row[0])
        canvas.addLiteral("/Span <</ActualText ( 1 1)>> BDC" if at else "/Span BMC")
        text = canvas.beginText(100, 730 - 14 * at)
        text.setWordSpace(60)
        text.textOut(" ".join(row[1:]))
        text.setWordSpace(0)
        canvas.drawText(text)
        canvas.addLiteral("EMC")
    canvas.save()
    assert texts(tmp_path / "book.pdf")["1.2"][-1] == rows


def test_headings_that_count_up_page_by_page_are_not_running_heads(drawn, texts):
    words = ("ford", "ridge", "marsh")
    pages = [
        [heading(40, 0, f"Scenario {n}"), (40, 2, LINE.replace("ford", word))]
        for n, word in enumerate(words, 1)
    ]
    assert list(texts(drawn(*pages))) == ["Scenario 1", "Scenario 2", "Scenario 3"]


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4, 5, 6, 7), (7, 0, 1, 6, 5, 2, 3, 4)])
def test_two_pages_to_a_sheet_are_read_in_the_order_of_their_numbers(tmp_path, order):
    single = write_pdf(tmp_path / "book.pdf", invent(chapters=10))
    with pypdfium2.PdfDocument(single) as book, pypdfium2.PdfDocument.new() as folded:
        assert len(book) in (7, 8)
        for pair in zip(order[::2], order[1::2], strict=True):
            sheet = folded.new_page(1190, 842)
            for side, index in enumerate(pair):
                if index < len(book):
                    page = book.page_as_xobject(index, folded).as_pageobject()
                    page.transform(pypdfium2.PdfMatrix().translate(595 * side, 0))
                    sheet.insert_obj(page)
            sheet.gen_content()
        folded.save(tmp_path / "folded.pdf")

    def rules(path):
        return [(one.number, one.page, [part.text for part in one.body]) for one in read_book(path).sections]

    assert rules(tmp_path / "folded.pdf") == rules(single)


def test_contents_with_no_leaders_are_left_out(drawn, texts):
    titles = ["1.0 Fords", "2.0 Ridges", "3.0 Marshes"]
    page = [cell for at, title in enumerate(titles) for cell in ((40, at, title), (270, at, str(at + 2)))]
    for at, title in enumerate(titles, 1):
        page += [(40, 3 * at, title), (40, 3 * at + 1, LINE)]
    assert texts(drawn(page)) == {"1.0": [LINE], "2.0": [LINE], "3.0": [LINE]}


def test_letters_that_come_a_line_each_make_words():
    kind = Type("Times", 10)
    letters = [("T", 0), ("o", 5), ("g", 13), ("o", 18)]
    pieces = ((Word(letter, left, left + 5, 100, kind), True) for letter, left in letters)
    assert [word.text for word in _whole_words(pieces)] == ["To", "go"]


def test_a_page_with_no_text_is_reported(drawn):
    draft = import_rulebook(drawn([heading(40, 0, "1.1 Fords"), (40, 2, LINE)], []))
    assert [note.text for note in draft.notes] == ["Pages with no text (pictures or scans): 2"]


def test_refusals_name_the_cause(drawn, saved, monkeypatch):
    with pytest.raises(ImportRefused, match="holds no text"):
        import_rulebook(drawn([], []))
    with pytest.raises(ImportRefused, match="encrypted"):
        import_rulebook(drawn([(40, 0, LINE)], encrypt="secret"))
    with pytest.raises(ImportRefused, match="damaged"):
        import_rulebook(saved("cut.pdf", drawn([(40, 0, LINE)]).read_bytes()[:300]))
    monkeypatch.setattr(pdf, "MAX_PAGES", 1)
    with pytest.raises(ImportRefused, match="more than 1 pages"):
        import_rulebook(drawn([], []))


def test_an_aid_that_is_all_prose_is_read_as_a_book(tmp_path):
    book = Book(tmp_path / "player-aid.pdf")
    for index in range(14):
        book.prose(40, 40 + 50 * index)
    book.save()
    assert detect_kind(book.path, Options()) == "rules"


def test_a_pdf_that_came_in_as_a_book_is_read_as_one_again(tmp_path):
    book = Book(tmp_path / "charts.pdf")
    book.rule(40, 60, "1.1 Fords")
    book.save()
    target = Target(tmp_path / "mine")
    reports = [
        import_file(book.path, target, Options(kind=kind), lambda *_: None) for kind in ("rules", None)
    ]
    assert [report["kind"] for report in reports] == ["rules", "rules"]
