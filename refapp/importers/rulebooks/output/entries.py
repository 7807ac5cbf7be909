"""Sections as the entries of a pack's files, and listed cards as cards."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

from refapp.importers.draft import Card
from refapp.importers.markup import escape, escape_start, yaml_lines
from refapp.importers.rulebooks.characters import without_icons
from refapp.importers.rulebooks.output.ids import Ids
from refapp.importers.rulebooks.output.markdown import IconPictures, body_markdown
from refapp.importers.rulebooks.paragraphs import Area
from refapp.importers.rulebooks.structure.cards.listed import ListedCard
from refapp.importers.rulebooks.structure.glossary import inner_headings
from refapp.importers.rulebooks.structure.sections import Section
from refapp.packs.ids import default_id, slug
from refapp.packs.rule_numbers import NUMERIC

MAX_HEADING_LEVEL = 6
COMMON_HEADING = 4  # an inner heading that this many rules have names none of them
AREA_GAP = 0.04  # of a sheet's height: passages this close in one column are marked as one

_NUMBER_START = re.compile(
    r"\A\[?[A-Z]{0,2}\.?\d+(?=\.\d)"
)  # in a heading it would be read as the rule's number


@dataclass
class EntryWriter:
    ids: Ids
    icons: IconPictures
    source: str | None  # the book's own file in the pack
    scanned_sheets: Container[int]

    def files(self, chapters: list[Section], prefix: str) -> dict[str, str]:
        """One file for each chapter, named so that they sort in the book's order."""
        sections = [section for chapter in chapters for section in chapter.walk()]
        aliases = _aliases(sections)
        titles = Counter(section.title for section in sections)

        def entries(section: Section, level: int, parent: str) -> list[str]:
            # A title becomes a link in the text only if it surely means this entry.
            is_name = section.number and " " in section.title and titles[section.title] == 1
            details = self._details(section)
            if aliases[section]:
                details["aliases"] = aliases[section]
            if level > MAX_HEADING_LEVEL:
                details["parent"] = parent
            if section.title and not is_name:
                details["autolink"] = "no"
            blocks = ["#" * min(level, MAX_HEADING_LEVEL) + " " + _heading(section)]
            if details := details | self._place(section):
                blocks.append("\n".join(["```yaml", *yaml_lines(details), "```"]))
            if section.body:
                blocks.append(body_markdown(section.body, self.icons))
            for child in section.children:
                blocks += entries(child, level + 1, self.ids.own[section])
            return blocks

        digits = max(2, len(str(len(chapters))))
        files = {}
        for place, chapter in enumerate(chapters, 1):
            name = f"{prefix}-{place:0{digits}}-{slug(chapter.title or chapter.name)[:40]}".rstrip("-")
            files[f"{name}.md"] = "\n\n".join(entries(chapter, 1, "")) + "\n"
        return files

    def card(self, listed: ListedCard) -> Card:
        section = listed.section
        text = body_markdown(section.body, self.icons)
        name = without_icons(section.title)
        return Card(
            name, section.number or "", text, listed.deck, listed.shown_fields, details=self._place(section)
        )

    def _details(self, section: Section) -> dict[str, object]:
        number = section.number or ""
        is_in_heading = re.fullmatch(NUMERIC, number) is not None
        details: dict[str, object] = {}
        if self.ids.own[section] != default_id(number, section.title) or not is_in_heading:
            details["id"] = self.ids.own[section]
        if former := self.ids.former.get(section):
            details["former_ids"] = former
        if number and not is_in_heading:
            details["numbers"] = [number]
        if section.kind != "rule":
            details["kind"] = section.kind
        if section.optional:
            details["optional"] = "yes"
        return details

    def _place(self, section: Section) -> dict[str, object]:
        """The details that say where it is printed, and what its pictures say."""
        details: dict[str, object] = {}
        if section.page:
            details["page"] = section.page
        if words := " ".join(one.picture.words for one in section.body if one.picture and one.picture.words):
            details["picture_text"] = without_icons(words)
        areas = _merged([*section.heading_areas, *(area for one in section.body for area in one.areas)])
        if any(area.sheet in self.scanned_sheets for area in areas):
            details["doubts"] = [
                "Read from a scan, so a word or a number may be wrong. See the printed page."
            ]
        if self.source and areas:
            details["source"] = {"file": self.source, "areas": list(map(area_text, areas))}
        return details


def _heading(section: Section) -> str:
    title = _NUMBER_START.sub(r"\g<0>\\", escape(without_icons(section.title))).replace("#", "\\#")
    if title.startswith("-"):
        title = escape_start(title)
    if section.number and re.fullmatch(NUMERIC, section.number):
        return f"{section.number} {title}".strip()
    return title or section.number or "Untitled"


def _aliases(sections: list[Section]) -> dict[Section, list[str]]:
    inner = {section: inner_headings(section) for section in sections}
    counts = Counter(name.lower() for names in inner.values() for name in names)
    return {
        section: [name for name in names if counts[name.lower()] < COMMON_HEADING]
        for section, names in inner.items()
    }


def _merged(areas: list[Area]) -> list[Area]:
    merged: list[Area] = []
    for area in areas:
        for index, other in enumerate(merged):
            if _adjoins(other, area):
                corners = min(other.left, area.left), min(other.top, area.top)
                merged[index] = Area(
                    area.sheet, *corners, max(other.right, area.right), max(other.bottom, area.bottom)
                )
                break
        else:
            merged.append(area)
    return [area for area in merged if min(area.right - area.left, area.bottom - area.top) > 0.002]


def _adjoins(one: Area, other: Area) -> bool:
    is_near = one.top - AREA_GAP < other.bottom and other.top < one.bottom + AREA_GAP
    return one.sheet == other.sheet and is_near and one.left < other.right and other.left < one.right


def area_text(area: Area) -> str:
    return f"{area.sheet} {area.left:.3f} {area.top:.3f} {area.right:.3f} {area.bottom:.3f}"
