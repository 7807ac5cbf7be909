import io
import zipfile
from base64 import b64encode
from xml.sax.saxutils import escape, quoteattr

import pytest
from PIL import Image, ImageDraw, ImageFont

from refapp.importers import vassal
from refapp.importers.pictures import ocr
from refapp.importers.vassal.card_numbers import printed_numbers
from refapp.importers.vassal.card_titles import printed_titles
from refapp.importers.vassal.face_text import FaceWord
from refapp.importers.vassal.traits import split

RED, BLUE, GREEN = (200, 0, 0), (0, 0, 200), (0, 160, 0)
CARD, COUNTER = (180, 250), (60, 60)


@pytest.fixture(autouse=True)
def read_no_faces(request, monkeypatch):
    if "words_on_a_face" not in request.node.name:
        monkeypatch.setattr(ocr, "read_lines", lambda picture: [])


def png(colour, size=COUNTER, text=""):
    picture, data = Image.new("RGBA", size, colour), io.BytesIO()
    ImageDraw.Draw(picture).text((20, 60), text, "black", ImageFont.load_default(28))
    picture.save(data, "PNG")
    return data.getvalue()


def definition(*traits):
    """Traits from the outermost in, each a type or a (type, state), nested as VASSAL writes them."""
    pairs = [trait if isinstance(trait, tuple) else (trait, "") for trait in traits]
    halves = []
    for texts in zip(*pairs, strict=True):
        nested = texts[-1]
        for text in reversed(texts[:-1]):
            nested = text + "\t" + nested.replace("\t", "\\\t")
        halves.append(nested.replace("/", "\\/"))
    return escape("+/null/" + "/".join(halves))


def basic(name, image=""):
    return f"piece;;;{image};{name}"


def layer(images, names="", level=1, follows="", only_if=""):
    follow = "true" if follows or only_if else "false"
    settings = f"{images};{names};true;;;;{follow};{follows};1;1;false;;;;;1.0;{only_if};true"
    return f"emb2;Flip;2;F;;2;;;2;;;;1;false;0;0;{settings}", str(level)


def label(text):
    return "label;;;20;;0,0,200;c;0;c;0;c;c", text


def mask(image):
    return f"obs;;{image}"


def tag(kind, *children, **attributes):
    listed = "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
    return f"<VASSAL.build.{kind}{listed}>{''.join(children)}</VASSAL.build.{kind}>"


def piece(*traits, **attributes):
    return tag("widget.PieceSlot", definition(*traits), **attributes)


def deck(name, *cards):
    slots = [tag("widget.CardSlot", definition(*traits)) for traits in cards]
    return tag("module.map.DrawPile", *slots, name=name)


def palette(name, *pieces):
    return tag("module.PieceWindow", tag("widget.ListWidget", *pieces, entryName=name))


def archive(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return data.getvalue()


def module(*children, files=(), **images):
    pictures = {f"images/{name.replace('_', '.')}": data for name, data in images.items()}
    return archive(
        {"buildFile.xml": tag("GameModule", *children, name="River War"), **pictures, **dict(files)}
    )


def entries(importer, kind):
    return {entry.title: entry for entry in importer.library().entries("my-game", kind)}


def colour(picture):
    image = Image.open(picture.path).convert("RGB")
    pixel = image.getpixel((image.width // 2, image.height // 2))
    return min(
        (RED, BLUE, GREEN), key=lambda known: sum(abs(a - b) for a, b in zip(known, pixel, strict=True))
    )


def test_values_are_split_as_vassal_joins_them():
    assert split("a\\;b;;'\\x'", ";") == ["a;b", "", "\\x"]


def test_cards_come_by_deck_with_their_numbers_and_faces(importer):
    fog = [basic("12 - Fog", "a.png")]
    flood = [
        ("mark;CardNum", "3"),
        "locmsg;CardText;;No unit may cross a river.",
        basic("Flood / Mud", "b.png"),
    ]
    data = module(deck("Early", fog, fog), deck("Late", flood), a_png=png(RED, CARD), b_png=png(BLUE, CARD))
    assert importer("war.vmod", data)["found"][0] == "2 cards: Early (1), Late (1)."
    cards = entries(importer, "card")
    assert [(name, card.numbers, card.fields, colour(card.image)) for name, card in cards.items()] == [
        ("Fog", ("12",), {"deck": "Early"}, RED),
        ("Flood / Mud", ("3",), {"deck": "Late"}, BLUE),
    ]
    assert cards["Flood / Mud"].text == "No unit may cross a river."
    assert importer.library().game("my-game").title == "River War"
    assert importer("war.vmod", data)["written"] == []


def test_markers_stand_once_and_the_modules_furniture_not_at_all(importer):
    set_up = tag(
        "module.map.SetupStack",
        piece(basic("Out_of_Supply 2", "a.png")),
        piece("immob;n;V;R;", basic("Draw Button", "b.png")),
        piece(basic("Helper", "clear.png")),
        piece(basic("Manager")),
    )
    markers = palette("Status", piece(basic("Out_of_Supply", "a.png")))
    chits = deck("Cup", [basic("First Corps", "b.png")])
    importer("war.vmod", module(set_up, markers, chits, a_png=png(RED), b_png=png(BLUE), clear_png=png(0)))
    assert {name: marker.fields["group"] for name, marker in entries(importer, "marker").items()} == {
        "First Corps": "Cup",
        "Out of Supply": "Status",
    }


def test_a_face_may_come_from_prototypes_and_layers(importer):
    prototypes = [
        tag(
            "module.PrototypeDefinition",
            definition(layer("a.png,b.png", "+ (1),+ (2)"), "prototype;Loop", basic("")),
            name="Trench",
        ),
        tag("module.PrototypeDefinition", definition("prototype;Trench", basic("")), name="Loop"),
    ]
    army = piece(layer("b.png", level=-1), basic("Army", "c.png"))
    pieces = palette("All", piece("prototype;Trench", basic(""), entryName="Trench"), army)
    importer("war.vmod", module(*prototypes, pieces, a_png=png(RED), b_png=png(BLUE), c_png=png(GREEN)))
    markers = entries(importer, "marker")
    assert {name: colour(marker.image) for name, marker in markers.items()} == {
        "Trench": RED,
        "Army": GREEN,
        "Trench (2)": BLUE,
    }
    assert list(map(colour, markers["Army"].pictures)) == [BLUE]


def test_a_marker_shows_the_level_that_it_is_named_after(importer):
    control = piece(layer("a.png,b.png", "Red Control,Blue Control"), basic("Blue Control"))
    importer("war.vmod", module(palette("All", control), a_png=png(RED), b_png=png(BLUE)))
    assert colour(entries(importer, "marker")["Blue Control"].image) == BLUE


COLOURS = {"a_png": png(RED), "b_png": png(BLUE), "c_png": png(GREEN)}


def colours(importer, kind="marker"):
    return {name: colour(entry.image) for name, entry in entries(importer, kind).items()}


def test_a_layer_follows_the_piece_s_properties(importer):
    strength = definition(layer("a.png,b.png", follows="{Steps}"), basic(""))
    pieces = palette(
        "All",
        piece("prototype;Strength", ("mark;Steps", "2"), basic("Guards")),
        piece(layer("c.png", only_if="IsRouted"), ("PROP;IsRouted", "false"), basic("Militia", "a.png")),
    )
    importer(
        "war.vmod", module(tag("module.PrototypeDefinition", strength, name="Strength"), pieces, **COLOURS)
    )
    assert colours(importer) == {"Guards": BLUE, "Militia": RED}


def test_pieces_that_start_face_down_show_the_side_that_is_their_own(importer):
    hidden = [
        piece(layer("c.png," + own), basic(name))
        for name, own in [("I Corps", "a.png"), ("II Corps", "b.png"), ("III Corps", "d.png")]
    ]
    importer("war.vmod", module(palette("All", *hidden), d_png=png((0, 0, 120)), **COLOURS))
    assert colours(importer) == {"I Corps": RED, "II Corps": BLUE, "III Corps": BLUE}
    assert list(map(colour, entries(importer, "marker")["I Corps"].pictures)) == [GREEN]


def test_two_markers_with_one_front_keep_both_backs(importer):
    pieces = [
        piece(mask(back), basic(name, "a.png")) for name, back in [("Mine", "b.png"), ("Dummy Mine", "c.png")]
    ]
    importer("war.vmod", module(palette("All", *pieces), **COLOURS))
    (mine,) = entries(importer, "marker").values()
    assert (mine.aliases, list(map(colour, mine.pictures))) == (("Dummy Mine",), [BLUE, GREEN])


def test_a_back_that_is_named_like_the_piece_is_not_its_front(importer):
    score = piece(layer("a.png,ScoreBack.png"), basic("Score Coast"))
    importer("war.vmod", module(palette("All", score), a_png=png(RED), ScoreBack_png=png(BLUE)))
    assert colours(importer) == {"Score Coast": RED}


def test_a_marker_that_only_a_command_places_is_found(importer):
    trench = definition("immob;g;N", basic("Trench", "b.png")).replace(";", "\\;")
    placing = "placemark;Dig;;" + trench.replace("\t", "\\\t")
    army = piece("immob;g;N", placing, layer("c.png"), basic("Army", "a.png"))
    importer("war.vmod", module(palette("All", army), **COLOURS))
    assert colours(importer) == {"Army": GREEN, "Trench": BLUE}


def test_pieces_of_one_name_stay_apart_unless_they_look_alike(importer):
    pieces = [piece(layer("badge.png"), basic("Squad", image)) for image in ("a.png", "b.png", "again.png")]
    images = {"badge_png": png(GREEN, (8, 8)), "again_png": png((196, 0, 0)), **COLOURS}
    assert importer("war.vmod", module(palette("All", *pieces), **images))["found"] == [
        "Markers and counters: 2."
    ]


def test_labels_are_written_on_a_counter_and_are_a_card_s_text(importer):
    counters = palette("All", *(piece(label(name), basic(name, "a.png")) for name in ("4-4", "6-4")))
    fog = [label("<html>No <b>air</b> support this turn."), basic("Fog", "card.png")]
    importer("war.vmod", module(counters, deck("Events", fog), card_png=png(RED, CARD), **COLOURS))
    markers = entries(importer, "marker").values()
    assert [marker.picture_text for marker in markers] == ["4-4", "6-4"]
    assert len({marker.image.path for marker in markers}) == 2
    assert entries(importer, "card")["Fog"].text == "No **air** support this turn."


def test_a_card_keeps_its_own_back_and_not_its_deck_s(importer):
    cards = [[mask("back.png"), basic(name, "a.png")] for name in ("Fog", "Mud", "Rain", "Snow")]
    images = {"a_png": png(RED, CARD), "b_png": png(BLUE, CARD), "back_png": png(GREEN, CARD)}
    importer("cards.csv", "name,text\nKing,Rallies one unit.\n")
    importer("war.vmod", module(deck("Events", *cards, [mask("b.png"), basic("King", "a.png")]), **images))
    found = entries(importer, "card")
    assert (list(map(colour, found["King"].pictures)), found["Fog"].pictures) == ([BLUE], ())
    assert found["King"].text.startswith("Rallies one unit.")


def test_small_pieces_in_a_deck_are_no_cards_whatever_it_is_called(importer):
    importer("war.vmod", module(deck("Card Play", [basic("Round 1", "a.png")]), a_png=png(RED, (40, 50))))
    assert colours(importer) == {"Round 1": RED}


def test_a_marker_s_groups_are_the_tabs_that_sort_the_palette(importer):
    def tab(name, *children):
        return tag("widget.TabWidget", *children, entryName=name)

    guns = tab("< Guns", tab("List", piece(basic("Mortar", "a.png"))))
    tabs = tab("Pieces", tab("North", guns, tab("Foot")), tab("South"))
    importer("war.vmod", module(tag("module.PieceWindow", tabs), **COLOURS))
    assert entries(importer, "marker")["Mortar"].fields == {"group": "North", "subgroup": "Guns"}


def svg(body):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'<svg {namespaces} width="60" height="60">{body}</svg>'


def test_an_svg_is_drawn_from_the_module_alone(importer, tmp_path):
    (tmp_path / "outside.png").write_bytes(png(RED))
    face = svg(
        f'<use xlink:href="shapes.svg#square"/><image width="60" height="60" href="{tmp_path}/outside.png"/>'
        '<text y="9" font-size="5">Pontoon</text>'
    )
    shapes = svg('<rect id="square" width="60" height="60" fill="blue"/>')
    importer(
        "war.vmod", module(palette("All", piece(basic("Bridge", "a.svg"))), a_svg=face, shapes_svg=shapes)
    )
    bridge = entries(importer, "marker")["Bridge"]
    assert (colour(bridge.image), bridge.picture_text) == (BLUE, "Pontoon")


def test_a_picture_within_an_svg_is_known_by_its_bytes(importer):
    face = svg(f'<image width="60" height="60" href="data:img/png;base64,{b64encode(png(BLUE)).decode()}"/>')
    importer("war.vmod", module(palette("All", piece(basic("Bridge", "a.svg"))), a_svg=face))
    assert colours(importer) == {"Bridge": BLUE}


@pytest.mark.skipif(not ocr.is_installed(), reason="needs refapp[ocr]")
def test_the_words_on_a_face_are_read(importer):
    faces = {
        "a_png": png("white", (250, 350), "Monsoon rain"),
        "b_png": png("white", (250, 350), "Partisans"),
    }
    importer("war.vmod", module(deck("Events", [basic("One", "a.png")], [basic("Two", "b.png")]), **faces))
    assert [card.picture_text for card in entries(importer, "card").values()] == ["Monsoon rain", "Partisans"]


def faces_numbered(numbers, values):
    deck = [
        [[FaceWord(str(value), 0.1, 0.1)], [FaceWord(str(number), 0.9 + index % 2 / 100, 0.95)]]
        for index, (number, value) in enumerate(zip(numbers, values, strict=True))
    ]
    return list(filter(None, printed_numbers(deck)))


def test_a_card_s_number_is_the_one_that_counts_up_through_the_deck():
    values = [1, 2, 3] * 4
    assert faces_numbered(range(21, 33), values) == [str(number) for number in range(21, 33)]
    misread = [1, 2, 3, 4, 5, 8, 7, 8, 9, 70, 11, 12]
    assert faces_numbered(misread, values) == ["1", "2", "3", "4", "5", "7", "9", "11", "12"]
    assert faces_numbered(range(10, 130, 10), values) == []


NAMES = ["Fog", "Mud", "Night Raid", "Truce", "Ambush", "Plague", "Levy", "Storm"]


@pytest.mark.parametrize(
    ("spelt", "height", "is_title"),
    [(str.capitalize, 0.06, True), (str.upper, 0.04, True), (str.lower, 0.04, False)],
)
def test_a_card_s_title_is_its_first_line_that_stands_out_and_is_its_own(spelt, height, is_title):
    def face(name):
        lines = [("EVENT", 0.05, 0.1), (spelt(name), 0.2, height)]
        lines += [(f"{name} costs a step.", down, 0.04) for down in (0.6, 0.65, 0.7)]
        return [[FaceWord(text, 0.5, down, size)] for text, down, size in lines]

    assert printed_titles(list(map(face, NAMES))) == [spelt(name) if is_title else "" for name in NAMES]


def test_a_code_before_each_name_is_the_card_s_number(importer):
    cards = [[basic(f"N{number} {name}", "a.png")] for number, name in enumerate(NAMES, 1)]
    importer("war.vmod", module(deck("Events", *cards), a_png=png(RED, CARD)))
    assert entries(importer, "card")["Night Raid"].numbers == ("N3",)


def test_a_deck_with_no_names_takes_them_from_its_faces(importer, monkeypatch):
    def read_faces(cards, counters, progress):
        return {face: [[FaceWord(name, 0.5, 0.2, 0.1)]] for face, name in zip(cards, NAMES, strict=True)}

    monkeypatch.setattr(vassal, "read_faces", read_faces)
    cards = [[layer(f"back.png,{n}.png"), basic("Card")] for n in range(8)]
    faces = {f"{n}_png": png((30 * n, 0, 0), CARD) for n in range(8)}
    report = importer("war.vmod", module(deck("Events", *cards), back_png=png(BLUE, CARD), **faces))
    assert list(entries(importer, "card")) == NAMES
    assert report["worth_a_look"] == ["Events: 8 cards had no name, and took the words of the face."]


def test_the_named_levels_of_an_unseen_piece_are_markers(importer):
    control = piece("immob;n;V", layer(",a.png,b.png", "None,+ (Red Control),Blue Control"), basic("Space"))
    importer("war.vmod", module(tag("module.map.SetupStack", control, control), **COLOURS))
    assert colours(importer) == {"Red Control": RED, "Blue Control": BLUE}


def test_charts_with_no_title_of_their_own_take_their_tab_s(importer, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    charts = [("North", "Aid", "a.png"), ("South", "Aid", "b.png"), ("Terrain", "", "c.png")]
    tabs = [
        tag("widget.PanelWidget", tag("widget.Chart", chartName=title, fileName=file), entryName=tab)
        for tab, title, file in charts
    ]
    importer("war.vmod", module(tag("widget.TabWidget", *tabs), **COLOURS))
    assert set(entries(importer, "chart")) == {"North Aid", "South Aid", "Terrain"}


def test_a_page_finds_its_pictures_among_the_module_s(importer):
    page = '<h1>1.0 Rivers</h1><p>Deep.</p><p><img src="a.png"></p><h2>1.1 Fords</h2><p>Wade.</p>'
    rules = tag("widget.HtmlChart", chartName="Rules", fileName="rules.html")
    importer("war.vmod", module(rules, files={"rules.html": page}, a_png=png(RED, CARD)))
    assert list(map(colour, entries(importer, "rule")["Rivers"].pictures)) == [RED]


def test_an_aid_may_be_the_board_of_a_window(importer, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)

    def window(name, *parts, launch="true"):
        board = tag("module.map.boardPicker.Board", *parts, image=f"{name}.png")
        return tag("module.Map", board, mapName=name, launch=launch)

    grid = tag("module.map.boardPicker.board.HexGrid")
    windows = [window("Tables", grid), window("Siege"), window("Graveyard"), window("Inset", grid)]
    images = {f"{name}_png": png(RED) for name in ("Tables", "Siege", "Graveyard", "Inset", "Main")}
    importer("war.vmod", module(*windows, window("Main", launch="false"), **images))
    assert set(entries(importer, "chart")) == {"Tables", "Siege"}


def test_the_cards_of_its_rulebook_and_of_its_decks_are_one(importer):
    rows = "".join(f"<tr><td>{name}</td><td>It lasts one turn.</td></tr>" for name in NAMES)
    book = f"<h1>Event Cards</h1><table><tr><th>Card</th><th>Effect</th></tr>{rows}</table>"
    rules = tag("module.documentation.HelpFile", title="Rules", fileName="rules.html")
    guide = tag("module.documentation.HelpFile", title="Guide", fileName="guide.txt")
    files = {"rules.html": book, "guide.txt": "Right-click a piece to flip it."}
    fog = deck("Events", [basic("Fog", "a.png")])
    report = importer("war.vmod", module(rules, guide, fog, files=files, a_png=png(RED, CARD)))
    cards = importer.library().entries("my-game", "card")
    assert (len(cards), cards[0].text, colour(cards[0].image)) == (8, "It lasts one turn.", RED)
    assert "Left out, being about the module itself: Guide." in report["found"]


def test_without_the_reader_the_faces_still_come(importer, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    monkeypatch.setattr(ocr, "read_lines", lambda picture: ocr.require())
    chart = tag("widget.Chart", chartName="Terrain", fileName="b.png")
    report = importer(
        "war.vmod",
        module(deck("Events", [basic("Fog", "a.png")]), chart, a_png=png(RED, CARD), b_png=png(BLUE, CARD)),
    )
    assert "refapp[ocr]" in report["worth_a_look"][0]
    assert colour(entries(importer, "card")["Fog"].image) == RED
    assert list(map(colour, entries(importer, "chart")["Terrain"].pictures)) == [BLUE]


def test_bundled_books_are_imported_and_a_lost_one_is_reported(importer):
    page = "<h1>1.0 Rivers</h1><p>{}</p><h2>1.1 Fords</h2><p>Wade.</p>"
    help_menu = [
        tag("module.documentation.HelpFile", title="Scenarios", fileName="scenarios.html"),
        tag("module.documentation.BrowserHelpFile", title="Living Rules", startingPage="index.html"),
        tag("module.documentation.HelpFile", title="Change log", fileName="scenarios.html"),
        tag("module.documentation.BrowserPDFFile", title="Playbook", pdfFile="../../lost.pdf"),
    ]
    files = {
        "help/Living_Rules": archive({"index.html": page.format("Deep.")}),
        "scenarios.html": page.format("Dry."),
    }
    report = importer("war.vmod", module(*help_menu, files=files))
    assert [(rule.id, rule.text) for rule in importer.library().lookup("my-game", "1.0")] == [
        ("1-0-rivers", "Deep."),
        ("war-scenarios-1-0-rivers", "Dry."),
    ]
    assert any('"Playbook" was left out' in note for note in report["worth_a_look"])


def test_a_damaged_picture_costs_only_its_face(importer):
    report = importer("war.vmod", module(palette("All", piece(basic("Fort", "a.png"))), a_png=png(RED)[:60]))
    assert entries(importer, "marker")["Fort"].image is None
    assert "a.png" in report["worth_a_look"][0]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"readme.txt": "Hello"}, "no buildFile"),
        ({"buildFile": "<a><b></a>"}, "buildFile is damaged"),
        ({"buildFile": '<!DOCTYPE a [<!ENTITY x SYSTEM "secret.txt">]><a>&x;</a>'}, "XML entities"),
        ({"buildFile": '<!DOCTYPE a [<!ENTITY x "y">]><a name="&x;"/>'.encode("utf-16")}, "XML entities"),
        ({"buildFile": "<a/>", "images/a.png": bytes(80_000_000)}, "unpacks to more than"),
        ({"buildFile": "<a>" * 5000 + "</a>" * 5000}, "no cards, markers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_module_is_refused_with_its_cause(importer, files, message):
    assert message in importer.refusal("war.vmod", archive(files))


def test_a_file_that_is_no_archive_is_refused(importer):
    assert "no ZIP archive" in importer.refusal("war.vmod", "Not found")


def test_a_module_gives_its_title_to_a_game_that_had_none(importer):
    importer("deck.csv", "name,text\nFog,No air support.\n")
    importer("war.vmod", module(deck("Events", [basic("Fog", "a.png")]), a_png=png(RED, CARD)))
    fog = entries(importer, "card")["Fog"]
    assert (fog.text, colour(fog.image)) == ("No air support.", RED)
    assert importer.library().game("my-game").title == "River War"
