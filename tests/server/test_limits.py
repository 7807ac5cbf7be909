"""Input far past each limit of docs/limits.md is refused by name, under a cap on memory and time."""

import json
import zipfile

import pytest
import requests

pytestmark = pytest.mark.soak
MEMORY, SECONDS = 1_000_000_000, 5


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (("search", "supply " * 10_000), "500"),
        (("calc", "vichy", "navy", "count=201"), "200"),
        (("calc", "vichy", "navy", "names=" + "a," * 50_000), "200"),
        (("calc", "vichy", "navy", "--dice", "1," * 50_000), "2000"),
        (("effects", "vichy", ",".join(map(str, range(10_000)))), "200"),
        (("search", "supply", "--limit", 10**9), "100"),
        (("odds", "9" * 100_000, "1"), "1000000"),
        (("odds", "1e999999999", "1"), "1000000"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_outsize_arguments_are_refused_under_caps(session_home, library, finish, arguments, limit):
    status, printed = finish(session_home, *arguments, AS=MEMORY, CPU=SECONDS)
    assert status == 1
    assert limit in printed.replace(",", "")


def write_sparse(path):
    with path.open("wb") as file:
        file.truncate(4_000_000_000)


def write_overstuffed(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for _ in range(1200):
            part.write(b" " * 1_000_000)


def write_long_pdf(path):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(path))
    for _ in range(6000):
        canvas.showPage()
    canvas.save()


@pytest.mark.parametrize(
    ("name", "write", "words"),
    [
        ("rules.txt", write_sparse, "MB"),
        ("rules.docx", write_overstuffed, "MB"),
        ("cards.xlsx", write_overstuffed, "MB"),
        ("rules.pdf", write_long_pdf, "pages"),
        ("cards.json", lambda path: path.write_text("[" * 100_000), "nested"),
        ("cards.yaml", lambda path: path.write_text("[" * 100_000), "nested"),
    ],
)
def test_outsize_imports_are_refused_under_caps(home, tmp_path, finish, name, write, words):
    write(tmp_path / name)
    status, printed = finish(home, "import", tmp_path / name, "--game", "big", AS=MEMORY, CPU=SECONDS)
    assert status == 1
    assert words in printed
    assert not (home / "packs" / "big").exists()


def sheet(text):
    return {"calculators/big.yaml": f"title: Big\n{text}\n"}


def step(number, roll):
    return f"  - {{as: r{number}, roll: {roll}}}\n"


GRID = "roll: d6\ngrid: |\n  Die | A\n  1-6 | B\n"
PACKS = {
    "files": (lambda: {f"{n}.md": "" for n in range(6000)}, "5000 files"),
    "pack size": (lambda: {f"{n}.md": b"\n" * 30_000_000 for n in range(4)}, "64 MB"),
    "file size": (lambda: {"a.md": b"\n" * 40_000_000}, "32 MB"),
    "YAML size": (lambda: sheet("aliases:\n" + "- a\n" * 2_000_000), "2000000"),
    "YAML nesting": (lambda: sheet("legend: " + "[" * 100_000), "40 deep"),
    "entry": (lambda: {"a.md": "# A\n" + "word " * 2_000_000}, "500000"),
    "heading": (lambda: {"a.md": "# " + "1.1 word " * 500_000}, "heading is too long"),
    "turns": (lambda: {"pack.yaml": "format: 1\ntitle: T\nturns: {count: 1000000000}"}, "999"),
    "dice": (lambda: sheet("roll: 5000d6"), "100"),
    "faces": (lambda: sheet("roll: d9999"), "1000"),
    "work": (lambda: sheet("roll: 100d1000"), "200000"),
    "operations": (lambda: sheet("steps:\n" + "".join(step(n, "d2") for n in range(3000))), "too many steps"),
    "modifiers": (lambda: sheet(GRID + "modifiers:\n" + "- {name: M, die: 1}\n" * 5000), "200"),
    "grid": (lambda: sheet("roll: d6\ngrid: |\n" + f"  1 {'| A ' * 400}\n" * 400), "20000"),
    "formula": (lambda: sheet(GRID + f"modifiers:\n- {{name: M, die: {'1+' * 100_000}1}}"), "300"),
}


@pytest.mark.parametrize(("files", "words"), PACKS.values(), ids=PACKS)
def test_outsize_packs_are_refused_under_caps(session_home, write_pack, finish, files, words):
    content = write_pack(files())
    status, printed = finish(session_home, "check", content, AS=MEMORY, CPU=SECONDS)
    assert status == 1
    assert words in printed.replace(str(content), "").replace(",", "")


def test_outsize_requests_are_refused_under_caps(session_home, library, launch):
    library.finder().warm()
    server = launch(session_home, "serve", "--port", 0, DATA=MEMORY, CPU=SECONDS)
    api = server.stdout.readline().split()[3] + "api/v1"
    navy = "/games/vichy/calculators/navy"
    for path, body, status, words in [
        (f"/search?q={'x' * 30_000}", None, 400, "500"),
        (f"/search?q={'x' * 60_000}", None, 414, "32,000"),
        ("/odds", " " * 200_000, 413, "100,000"),
        ("/odds", "[" * 90_000, 400, "6 deep"),
        ("/odds", f'{{"attack": {"9" * 90_000}}}', 400, "30 digits"),
        ("/odds", json.dumps({"attack": 1, "defense": 1, "columns": ["1-1"] * 9000}), 400, "200"),
        (navy, json.dumps({"inputs": {"count": 10**6}}), 400, "200"),
        (navy, json.dumps({"inputs": {"names": ["x" * 90_000]}}), 400, "80"),
        (navy, json.dumps({"dice": [1] * 30_000}), 400, "2000"),
    ]:
        reply = requests.request("POST" if body else "GET", api + path, data=body)
        assert (reply.status_code, words in reply.json()["message"]) == (status, True), reply.text
    assert requests.post(api + navy, json={"inputs": {"count": 200}, "roll": True}).ok
