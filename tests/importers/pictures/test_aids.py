"""Whole imports of invented aids. Each costs a second or two, so one sheet carries several cases."""

import io
import re
import sys
from random import Random

import pillow_heif
import pytest
from PIL import Image, ImageDraw
from reportlab.pdfgen.canvas import Canvas

from benchmarks import invented_aid as invented
from benchmarks.invented_aid import Chart, Style, as_picture, draw_pdf, photograph
from refapp.importers.pictures import ocr, picture_file

COMBAT = Chart(
    "Combat Results Table",
    [
        line.split("|")
        for line in (
            "Die|1-2|1-1|2-1|3-1|4-1",
            "1|AE|AE|AR|-|EX",
            "2|AE|AR|-|EX|DR",
            "3|AR|-|EX|DR|DR",
            "4|AR|EX|DR|DR|DE",
            "5|-|DR|DR|DE|DE",
            "6|EX|DR|DE|DE|DE",
        )
    ],
    caption="Odds",
    notes=["+1 if the attacker has armour", "-2 in a marsh"],
)
NIGHT = ("Night Turns", "Nobody may bombard after dusk, and", "pickets withdraw to their camp.")


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def written(importer, id):
    return (importer.folder / "calculators" / f"{id}.yaml").read_text("utf-8")


def grid(importer, id):
    """Without the corner."""
    lines = re.search(r"^grid: \|\n((?:  .*\n)+)", written(importer, id), re.MULTILINE)[1].splitlines()
    rows = [[cell.strip() for cell in line.split("|")] for line in lines]
    return [rows[0][1:], *rows[1:]]


def printed(chart):
    rows = [[" ".join(cell.split()) for cell in row] for row in chart.rows]
    return [rows[0][1:], *rows[1:]]


def test_a_sheet_gives_calculators_a_terrain_chart_and_text(importer):
    terrain, siege = invented.terrain_chart(Random(1)), invented.siege_chart(Random(1))
    sheet = draw_pdf([[COMBAT, terrain], [siege]], Style("Times-Roman", "bands", is_framed=True), NIGHT)
    report = importer("aid.png", saved(as_picture(sheet)))
    assert grid(importer, "combat-results-table") == printed(COMBAT)
    combat = written(importer, "combat-results-table")
    assert "unchecked" not in combat
    assert "columns: odds" in combat
    assert re.search(r"marsh.*die: \"?-2", combat, re.IGNORECASE)
    assert "source: sources/aid.webp" in combat
    assert "Walled town" in written(importer, "siege-table")
    files = importer.files()
    assert b"terrain_chart: yes" in files["my-game/table-terrain-effects-chart.md"]
    assert b"## Night Turns" in files["my-game/aid.md"]
    assert b"Nobody may bombard after dusk, and pickets withdraw to their camp." in files["my-game/aid.md"]
    assert report["kind"] == "chart"
    importer.library()


def test_a_table_on_its_side_beside_an_upright_one(importer):
    fire, assault = invented.fire_chart(Random(3)), invented.assault_chart(Random(3))
    upright, turned = (
        as_picture(draw_pdf([[chart]], Style("Helvetica", "ruled")), 130) for chart in (fire, assault)
    )
    turned = turned.rotate(90, expand=True)
    sheet = Image.new("RGB", (upright.width + turned.width, max(upright.height, turned.height)), "white")
    sheet.paste(upright)
    sheet.paste(turned, (upright.width, 0))
    importer("aid.png", saved(sheet, "PNG"))
    for chart in (fire, assault):
        assert grid(importer, chart.title.lower().replace(" ", "-")) == printed(chart)


@pytest.mark.parametrize(
    ("make", "style", "degrees"),
    [
        (invented.fire_chart, Style("Helvetica", "dark"), 4),
        (invented.assault_chart, Style("Vera", "coloured"), -3),
        (invented.weather_chart, Style("Times-Italic", "bare"), 2),
    ],
)
def test_a_skewed_and_shaded_photograph(importer, make, style, degrees):
    chart = make(Random(3))
    importer("photo.jpg", saved(photograph(as_picture(draw_pdf([[chart]], style), 170), 1, degrees), "JPEG"))
    assert grid(importer, chart.title.lower().replace(" ", "-")) == printed(chart)


def test_tables_side_by_side_with_nothing_between_them(importer):
    fire = invented.fire_chart(Random(2))
    importer("aid.webp", saved(as_picture(draw_pdf([[COMBAT, fire]], Style("Courier", "bare"))), "WEBP"))
    assert grid(importer, "combat-results-table") == printed(COMBAT)
    assert grid(importer, "musket-fire-table") == printed(fire)


@pytest.mark.parametrize(("degrees", "name", "kind"), [(90, "aid.avif", "AVIF"), (180, "aid.pdf", "PDF")])
def test_an_aid_that_lies_sideways_or_is_scanned_upside_down(importer, degrees, name, kind):
    importer(name, saved(as_picture(draw_pdf([[COMBAT]], Style())).rotate(degrees, expand=True), kind))
    assert grid(importer, "combat-results-table") == printed(COMBAT)


def test_a_photograph_is_kept_upright_and_without_where_it_was_taken(importer):
    picture = as_picture(draw_pdf([[COMBAT]], Style()))
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    exif[0x010E] = "at my house"
    importer("aid.jpg", saved(picture.rotate(90, expand=True), "JPEG", exif=exif))
    kept = importer.files()["my-game/sources/aid.webp"]
    assert Image.open(io.BytesIO(kept)).size == picture.size
    assert b"my house" not in kept


def test_a_blotted_cell_is_unchecked_with_its_place(importer):
    picture = as_picture(draw_pdf([[COMBAT]], Style()))
    words = [word for line in ocr.read_lines(picture) for word in line.words]
    x, y = next(w.box.x for w in words if w.text == "3-1"), next(w.box.y for w in words if w.text == "4")
    ImageDraw.Draw(picture).ellipse((x - 17, y - 11, x + 17, y + 11), "white")
    importer("aid.png", saved(picture))
    [(row, column, area)] = re.findall(
        r"row: (\S+), column: (\S+), area: 1 (.*)}", written(importer, "combat-results-table")
    )
    left, top, right, bottom = map(float, area.split())
    assert (row, column) == ("4", "3-1")
    assert left < x / picture.width < right < left + 0.2
    assert top < y / picture.height < bottom < top + 0.15
    importer.library()


def test_rolls_printed_as_dice(importer):
    rows = [["Die", "Result"], *(["", result] for result in ("Calm", "Breeze", "Squall", "Gale"))]
    picture = as_picture(draw_pdf([[Chart("Wind Table", rows)]], Style(look="bands", padding=12)), 200)
    words = {word.text: word.box for line in ocr.read_lines(picture) for word in line.words}
    draw = ImageDraw.Draw(picture)
    spots = {"Calm": [(0, 0)], "Breeze": [(-1, -1), (1, 1)], "Squall": [(-1, -1), (0, 0), (1, 1)]}
    spots["Gale"] = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
    for result, pips in spots.items():
        x, y = words["Die"].x, words[result].y
        draw.rounded_rectangle((x - 19, y - 19, x + 19, y + 19), 5, "white", "black", 2)
        for across, down in pips:
            draw.circle((x + 9 * across, y + 9 * down), 3.5, "black")
    importer("wind.png", saved(picture), "--roll", "d4")
    assert grid(importer, "wind-table")[1:] == [
        ["1", "Calm"],
        ["2", "Breeze"],
        ["3", "Squall"],
        ["4", "Gale"],
    ]


def test_a_pdf_of_tables_needs_no_option_and_keeps_its_merged_cells(importer):
    rows = [
        ["Unit", "Road", "Field", "River"],
        ["Infantry", "1", "2", "4"],
        ["Cavalry", "½", "1", "3"],
        ["Guns", "2", "3", "5"],
        ["Siege train", "Only by barge", "", ""],
    ]
    marches = Chart("March Chart", rows, spans=[((1, 4), (3, 4))])
    report = importer("sheet.pdf", draw_pdf([[COMBAT, marches]], Style("Times-Roman")))
    assert report["kind"] == "chart"
    assert grid(importer, "combat-results-table") == printed(COMBAT)
    table = importer.files()["my-game/table-march-chart.md"].decode()
    assert "| Cavalry | ½ | 1 | 3 |" in table
    assert "| Siege train | Only by barge | Only by barge | Only by barge |" in table
    assert "sources/sheet.pdf" in table


def pages_of_rules(count):
    file = io.BytesIO()
    canvas = Canvas(file)
    for page in range(1, count + 1):
        for rule in range(1, 6):
            canvas.drawString(50, 800 - 60 * rule, f"{page}.{rule} Marching")
            canvas.drawString(50, 785 - 60 * rule, "A unit may march once a turn, as the Table allows.")
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def test_a_short_rulebook_is_still_a_rulebook(importer):
    assert importer("game.pdf", pages_of_rules(1))["kind"] == "rules"


def test_a_pdf_of_prose_is_an_aid_if_it_is_short_and_named_as_one(importer):
    assert importer("player-aid.pdf", pages_of_rules(1))["kind"] == "chart"


def test_an_iphones_picture(importer, monkeypatch):
    file = io.BytesIO()
    pillow_heif.from_pillow(as_picture(draw_pdf([[COMBAT]], Style()))).save(file, quality=80)
    importer("phone.HEIC", file.getvalue())
    assert grid(importer, "combat-results-table") == printed(COMBAT)
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    assert 'pip install ".[heic]"' in importer.refusal("other.heic", file.getvalue())


def test_what_cannot_be_read_is_refused_with_its_cause(importer, monkeypatch):
    blank = saved(Image.new("RGB", (300, 200), "white"))
    assert "No text was found" in importer.refusal("blank.png", blank)
    assert "No text was found" in importer.refusal("thread.png", saved(Image.new("RGB", (900, 1))))
    assert "damaged" in importer.refusal("cut.png", blank[:60])
    assert "damaged" in importer.refusal("words.jpg", "no picture")
    assert "damaged" in importer.refusal("words.pdf", "no PDF", "--as", "chart")
    assert "damaged" in importer.refusal("phone.heic", b"\0\0\0\x18ftypheic")
    assert "at most 16" in importer.refusal("book.pdf", pages_of_rules(17), "--as", "chart")
    monkeypatch.setattr(picture_file, "MAX_PIXELS", 50_000)
    assert "million pixels" in importer.refusal("large.png", blank)


def test_without_the_extra_the_message_gives_the_command(importer, monkeypatch):
    monkeypatch.setattr(ocr, "find_spec", lambda name: None)
    assert 'pip install ".[ocr]"' in importer.refusal("aid.png", saved(Image.new("RGB", (9, 9))))
