"""Figures that a rule refers to but that are printed elsewhere: "see Figure 3", "the diagram at right"."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from refapp.importers.geometry import Box
from refapp.importers.rulebooks.paragraphs import Paragraph
from refapp.importers.rulebooks.structure.sections import Finding, Section

# As shares of a sheet.
NEAR = 0.06  # about three lines of text
REACH = 0.5  # how far "above" or "at right" may point

_FIGURE = r"(?:figure|fig\.?|illustration|illus\.?|diagram|picture|image|graphic)"
_MAYBE_FIGURE = r"(?:example|map|sample|display)"  # each may as well be text, or a part of the game
_NAME = re.compile(
    rf"\b(?P<word>(?i:{_FIGURE}|example|map))s? ?#?(?P<label>\d{{1,3}}(?:[.–-]\d+)*[a-z]?|[A-Z])(?![\w’'])"
    r"(?:,? (?:and|&) #?(?P<second>\d{1,3}|[A-Z])\b(?! [a-z]{2}))?"
)
_BARE_NAME = re.compile(r"(?P<word>)#(?P<label>\d{1,3})[:.]")  # of a caption: "#3: The river"
_PLACE = (
    r"(?P<side>below|above|(?:at|to|on) (?:the )?(?:\w+ )?(?:right|left))"
    r"|(?:on|at \w+ of) (?:the )?(?:(?P<turn>next|following|previous|preceding|facing|opposite) page"
    r"|(?:page|p\.) ?(?P<page>\d+)(?!\d| of))"
)
_POINTERS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?P<word>{_FIGURE}|{_MAYBE_FIGURE})s?(?: of(?: \w+){{1,3}}?| is| shown)?,? \(?(?:{_PLACE})\b",
        rf"\b(?P<word>illustrated|pictured|depicted|shown) (?:{_PLACE})\b",
        rf"\b(?P<side>above|below|following) (?P<word>{_FIGURE})",
        rf"\b(?:in|see) (?:the|this) (?:\w+ing )?(?P<word>{_FIGURE})(?=[,.;:)])",
    )
]
_UNPLACED = re.compile(
    r"\b(?:the|this) (?:diagram|illustration|picture)\b(?! (?:of|on|in|at)\b)", re.IGNORECASE
)
_TITLED = re.compile(rf"[“\"](?P<title>[^”\"]{{5,50}})[”\"] (?P<word>{_FIGURE}|example)\b")
_SURELY_FIGURE = re.compile(rf"{_FIGURE}|illustrated|pictured", re.IGNORECASE)
_PAGE_STEPS = {"next": 1, "following": 1, "previous": -1, "preceding": -1}

Name = tuple[str, str]  # ("fig", "3")


@dataclass(slots=True)
class _Figure:
    paragraph: Paragraph
    place: int  # the index of its section


def show_cited_figures(sections: list[Section]) -> list[Finding]:
    """Repeats each after the paragraph that refers to it. Returns the references that found no figure."""
    figures = _Figures(sections)
    missing = []
    for place, section in enumerate(sections):
        shown = {one.picture.path for one in section.body if one.picture}
        body = []
        for paragraph in section.body:
            body.append(paragraph)
            for words, figure in figures.cited_in(paragraph, place):
                if figure and figure.picture and figure.picture.path not in shown:
                    shown.add(figure.picture.path)
                    body.append(_repeated(figure, paragraph.aside))
                elif not figure and not shown:
                    missing.append(Finding(f'"{words}" in {section.name}', section, paragraph.page))
        examples = figures.examples_of(section)
        section.body = body + [
            _repeated(one, False) for one in examples if one.picture and one.picture.path not in shown
        ]
    return list(dict.fromkeys(missing))


def _repeated(figure: Paragraph, aside: bool) -> Paragraph:
    """With no words or place of its own, so that search and the printed page still lead to the original."""
    assert figure.picture
    return Paragraph("", page=figure.page, aside=aside, picture=replace(figure.picture, words=""))


class _Figures:
    """A book's figures, by their names and their places."""

    def __init__(self, sections: list[Section]) -> None:
        self.by_name: dict[Name, list[_Figure]] = defaultdict(list)
        self.by_sheet: dict[int, list[Paragraph]] = defaultdict(list)
        self.by_page: dict[str | None, list[Paragraph]] = defaultdict(list)
        for figure in (one for section in sections for one in section.body if one.picture and one.areas):
            self.by_sheet[figure.areas[0].sheet].append(figure)
            self.by_page[figure.page].append(figure)
        for place, section in enumerate(sections):
            for name, figure in self._named_in(section):
                self.by_name[name].append(_Figure(figure, place))
            own = [one for one in section.body if one.picture]
            if own and section.number and "." in section.number:  # "illustration 4.7" is that of rule 4.7
                self.by_name["", section.number].append(_Figure(own[0], place))

    def _named_in(self, section: Section) -> list[tuple[Name, Paragraph]]:
        """A figure's name is among its own words, or starts a caption or a heading next to it."""
        heading = Paragraph(section.title, areas=section.heading_areas[:1])
        paragraphs = [heading, *section.body]
        found = []
        for index, paragraph in enumerate(paragraphs):
            if paragraph.picture:
                words = paragraph.picture.words
                names = [name for name in _NAME.finditer(words) if not _is_cited(words, name)]
                found += [(_name(name), paragraph) for name in names]
            elif name := _caption(paragraph.text):
                neighbours = paragraphs[max(index - 1, 0) : index + 2]
                if figure := self._captioned(paragraph, neighbours):
                    found.append((_name(name), figure))
        return found

    def _captioned(self, caption: Paragraph, neighbours: list[Paragraph]) -> Paragraph | None:
        if not caption.areas:
            return next((one for one in neighbours if one.picture), None)
        box = _box(caption)
        near = [one for one in self.by_sheet[caption.areas[0].sheet] if _gap(_box(one), box) < NEAR]
        return min(near, key=lambda figure: _gap(_box(figure), box), default=None)

    def cited_in(self, paragraph: Paragraph, place: int) -> list[tuple[str, Paragraph | None]]:
        """Each reference with its figure. One that surely means a figure is given even without it."""
        found: list[tuple[re.Match[str], Paragraph | None]] = []
        own_name = _caption(paragraph.text)
        for match in _NAME.finditer(paragraph.words, own_name.end() if own_name else 0):
            kind, first = _name(match)
            for label in filter(None, (first, match["second"])):
                found.append((match, self._named((kind, label), place)))
        found += [(match, self._titled(match["title"])) for match in _TITLED.finditer(paragraph.text)]
        for pointer in _POINTERS if paragraph.areas else ():
            found += [
                (match, self._pointed_at(match, paragraph)) for match in pointer.finditer(paragraph.text)
            ]
        if paragraph.areas and not found and (unplaced := _UNPLACED.search(paragraph.text)):
            near = (self._beside(paragraph, side, NEAR) for side in ("right", "left", "below", "above"))
            found += [(unplaced, figure) for figure in near if figure][:1]
        return [
            (match[0], figure) for match, figure in found if figure or _SURELY_FIGURE.fullmatch(match["word"])
        ]

    def examples_of(self, section: Section) -> list[Paragraph]:
        """The nearby figures that are called "Example of" its title, or by its title and number."""
        if not section.title or not section.heading_areas:
            return []
        title, sheet = section.title.casefold(), section.heading_areas[0].sheet
        names = f"example of {title} ", f"{title} example ", f"{title} ({section.number}) "
        near = [one for number in range(sheet - 2, sheet + 3) for one in self.by_sheet[number]]
        return [one for one in near if one.picture and _is_called(f"{one.picture.words} ".casefold(), *names)]

    def _named(self, name: Name, place: int) -> Paragraph | None:
        """Some books count their figures afresh in each chapter, and most do so with their examples."""
        figures = self.by_name.get(name) or self.by_name.get(("", name[1]), [])
        nearest = min(figures, key=lambda figure: abs(figure.place - place), default=None)
        if not nearest or (name[0] == "exa" and abs(nearest.place - place) > 3):
            return None
        return nearest.paragraph

    def _titled(self, title: str) -> Paragraph | None:
        wanted = title.strip(",.").casefold()
        figures = (figure for on_sheet in self.by_sheet.values() for figure in on_sheet)
        return next((one for one in figures if one.picture and wanted in one.picture.words.casefold()), None)

    def _pointed_at(self, pointer: re.Match[str], paragraph: Paragraph) -> Paragraph | None:
        parts = pointer.groupdict()
        is_sure = _SURELY_FIGURE.fullmatch(parts["word"]) is not None
        if "side" not in parts:
            return self._nearest(paragraph, "")
        if side := (parts["side"] or "").lower():
            if not is_sure:
                return self._beside(paragraph, side, NEAR)
            return self._beside(paragraph, side, REACH) or self._nearest(paragraph, side)
        page = parts["page"] or _turned_to(paragraph.page, parts["turn"].lower())
        # A page may hold counters too, but the figure that is worth turning to is its largest.
        largest = max(self.by_page[page], key=lambda figure: _box(figure).area, default=None)
        return largest if largest and (is_sure or _box(largest).area > NEAR) else None

    def _beside(self, paragraph: Paragraph, side: str, reach: float) -> Paragraph | None:
        gaps = [
            (_gap(_box(figure), area.box), figure)
            for area in paragraph.areas
            for figure in self.by_sheet[area.sheet]
            if _lies(_box(figure), side, area.box)
        ]
        gap, figure = min(gaps, key=lambda pair: pair[0], default=(reach, None))
        return figure if gap < reach else None

    def _nearest(self, paragraph: Paragraph, side: str) -> Paragraph | None:
        """Where the layout has moved a figure from where the text says, it is still the nearest one."""
        area = paragraph.areas[-1]
        if on_sheet := self.by_sheet[area.sheet]:
            return min(on_sheet, key=lambda figure: _gap(_box(figure), area.box))
        return next(iter(self.by_sheet[area.sheet + 1]), None) if side in ("below", "following") else None


def _name(match: re.Match[str]) -> Name:
    return match["word"][:3].lower(), match["label"]


def _is_called(words: str, anywhere: str, *at_start: str) -> bool:
    return anywhere in words or words.startswith(at_start)


def _is_cited(text: str, name: re.Match[str]) -> bool:
    return text[: name.start()].lower().endswith(("see ", " in "))


def _caption(text: str) -> re.Match[str] | None:
    """The line "Figure 3: A river" is one, and "Figure 3 shows a river" is not."""
    name = _NAME.match(text) or _BARE_NAME.match(text)
    return name if name and not re.match(r",? [a-z]", text[name.end() :]) else None


def _turned_to(page: str | None, turn: str) -> str:
    """Odd pages are on the right, so they face the one before."""
    if not page or not page.isdecimal():
        return ""
    facing = -1 if int(page) % 2 else 1
    return str(int(page) + _PAGE_STEPS.get(turn, facing))


def _box(paragraph: Paragraph) -> Box:
    return paragraph.areas[0].box


def _gap(one: Box, other: Box) -> float:
    return max(-one.shared_width(other), -one.shared_height(other), 0)


def _lies(figure: Box, side: str, text: Box) -> bool:
    if side.endswith(("right", "left")):
        return figure.shared_height(text) > -NEAR and (figure.x > text.x) == side.endswith("right")
    return figure.shared_width(text) > 0 and (figure.y < text.y) == (side == "above")
