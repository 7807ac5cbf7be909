"""An invented rulebook in any format and layout. Every word of its body is known, and in what order."""

import random
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

NOUNS = "column garrison convoy picket depot ferry battery scout levy raider beacon caravan".split()  # noqa: SIM905
VERBS = "enters holds leaves supplies screens crosses watches relieves".split()  # noqa: SIM905
PLACES = "ford ridge marsh harbour orchard quarry causeway village".split()  # noqa: SIM905


@dataclass(frozen=True)
class Rule:
    level: int
    number: str
    title: str
    text: str


def invent(chapters: int = 3, case_system: bool = False, seed: int = 1) -> list[Rule]:
    """Rules that cite each other so often that references wrap to the start of lines."""
    dice = random.Random(seed)
    numbers = []
    for chapter in range(1, chapters + 1):
        numbers.append((1, f"{chapter}.0"))
        for section in range(1, 4):
            numbers.append((2, f"{chapter}.{section}"))
            numbers += [(3, f"{chapter}.{section}{'' if case_system else '.'}{case}") for case in range(1, 5)]

    def sentence() -> str:
        cited = dice.choice(numbers)[1]
        end = dice.choice(["", f" (see {cited})", f" as in {cited}", f" under rule {cited} Night Marches"])
        return f"A {dice.choice(NOUNS)} {dice.choice(VERBS)} the {dice.choice(PLACES)} in good order{end}."

    return [
        Rule(
            level,
            number,
            f"{dice.choice(PLACES)} {dice.choice(NOUNS)}".title() if level < 3 else "",
            " ".join(sentence() for _ in range(dice.randint(2, 7))),
        )
        for level, number in numbers
    ]


def write_pdf(path: Path, rules: list[Rule], columns: int = 2, style: str = "<b>{}</b>") -> Path:
    """With a running head and page numbers that start at 11. `style` sets the number of an untitled rule."""
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

    def margins(canvas, document) -> None:
        canvas.setFont("Times-Italic", 9)
        canvas.drawCentredString(297, 810, "Marsh Campaign Living Rules")
        canvas.drawString(40 if document.page % 2 else 540, 25, str(document.page + 10))

    body = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12, alignment=4, spaceAfter=3)
    story = []
    for rule in rules:
        if rule.title:
            size = 18 - 3 * rule.level
            heading = ParagraphStyle("heading", fontName="Helvetica-Bold", fontSize=size, leading=size + 4)
            story += [Paragraph(f"{rule.number} {rule.title}", heading), Paragraph(rule.text, body)]
        else:
            story.append(Paragraph(f"{style.format(rule.number)} {rule.text}", body))
    width = 520 / columns
    frames = [Frame(38 + column * width, 45, width, 750) for column in range(columns)]
    BaseDocTemplate(str(path), pageTemplates=[PageTemplate(frames=frames, onPage=margins)]).build(story)
    return path


def _write(
    path: Path, rules: list[Rule], heading: Callable[[Rule], str], paragraph: Callable[[str], str]
) -> Path:
    blocks = [
        f"{heading(rule)}\n\n{paragraph(rule.text)}"
        if rule.title
        else paragraph(f"{rule.number} {rule.text}")
        for rule in rules
    ]
    path.write_text("\n\n".join(blocks), encoding="utf-8")
    return path


def write_text(path: Path, rules: list[Rule]) -> Path:
    return _write(path, rules, lambda rule: f"{rule.number} {rule.title}", textwrap.fill)


def write_markdown(path: Path, rules: list[Rule]) -> Path:
    return _write(path, rules, lambda rule: f"{'#' * rule.level} {rule.number} {rule.title}", textwrap.fill)


def write_html(path: Path, rules: list[Rule]) -> Path:
    return _write(path, rules, lambda r: f"<h{r.level}>{r.number} {r.title}</h{r.level}>", "<p>{}".format)


def write_docx(path: Path, rules: list[Rule]) -> Path:
    import docx

    document = docx.Document()
    for rule in rules:
        if rule.title:
            document.add_heading(f"{rule.number} {rule.title}", rule.level)
        document.add_paragraph(rule.text if rule.title else f"{rule.number}\t{rule.text}")
    document.save(str(path))
    return path


WRITERS = {
    ".pdf": write_pdf,
    ".txt": write_text,
    ".md": write_markdown,
    ".html": write_html,
    ".docx": write_docx,
}
