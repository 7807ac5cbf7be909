"""Optional and variant rules, which must never pass for standard ones."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import takewhile

from refapp.importers.phrases import shorten
from refapp.importers.rulebooks.characters import without_icons
from refapp.importers.rulebooks.numbers import Parts, opening, opens_rule, parts, readings
from refapp.importers.rulebooks.paragraphs import BOLD_LINE, LIST_LABEL, Paragraph
from refapp.importers.rulebooks.structure import optional_phrases as phrases
from refapp.importers.rulebooks.structure.sections import Finding, Section
from refapp.importers.rulebooks.styled_text import BOLD, join, styled

MAX_PREFACE = 3  # paragraphs between the heading and its first rule
MAX_OPENING_CHARS = 300  # further on, "this rule" may mean a part of it
MAX_SHORT_RULE = 2  # paragraphs: in a longer rule too, "this rule" may mean a part
MAX_GUESSED_SHARE = 0.5  # of a book: a larger "Advanced Game" is the game itself
COMMON_TITLE = 3  # sections: with so many of them, "Alternate Reinforcements" is a term of the game
PAGE_TOP = 0.16  # of a sheet's height: a wide margin and a running head
OPTIONAL_LABEL = styled("Optional:", BOLD)


class Evidence(Enum):
    """That a section is optional."""

    NONE = auto()
    SLIGHT = auto()  # it stays unmarked, and is reported
    WEAK = auto()  # it is marked, and reported
    CLEAR = auto()


def names_optional_rules(title: str) -> bool:
    """The title "Scenarios and Variants" stands over the standard scenarios too."""
    return phrases.CLEAR_TITLE.search(phrases.WITH_STANDARD.sub("", title)) is not None


def heads_optional_part(paragraph: Paragraph) -> bool:
    """Whether it is a heading such as "Variants:" or "Optional Leaders", which needs an entry of its own."""
    text = without_icons(paragraph.text)
    is_heading = paragraph.prominence and not paragraph.aside and not LIST_LABEL.match(text)
    return bool(is_heading and (names_optional_rules(text) or phrases.LIKELY_TITLE.search(text)))


def heads_play_aid(paragraph: Paragraph) -> bool:
    return bool(paragraph.prominence) and not paragraph.aside and _is_play_aid(Section.under(paragraph))


def _is_play_aid(section: Section) -> bool:
    """A summary or a chart that starts a page."""
    starts_page = any(area.top < PAGE_TOP for area in section.heading_areas)
    return starts_page and not section.number and phrases.PLAY_AID.search(section.title) is not None


def under_optional_headings(paragraphs: list[Paragraph]) -> set[int]:
    """The indexes of the paragraphs that an unnumbered heading such as "Optional Rules" stands over."""
    found: set[int] = set()
    for index, paragraph in enumerate(paragraphs):
        is_heading = paragraph.prominence > BOLD_LINE and not paragraph.aside and not opening(paragraph.text)
        if is_heading and index not in found and names_optional_rules(paragraph.text):
            found.update(_rules_under(paragraphs, index))
    numbered = {index for index, paragraph in enumerate(paragraphs) if opens_rule(paragraph.text)}
    # A heading over nearly all the rules is the book's title, as in "Standard and Optional Rules".
    return found if len(found & numbered) <= 0.8 * len(numbered) else set()


def _rules_under(paragraphs: list[Paragraph], start: int) -> Iterator[int]:
    """The rules must follow the heading closely, and end at one as large or at a rule of a higher level.

    A heading in a margin may be followed by standard rules, which must not be marked.
    """
    heading = paragraphs[start]
    first: str | None = None
    for index in range(start + 1, len(paragraphs)):
        paragraph = paragraphs[index]
        number = None if paragraph.aside or paragraph.runs_on else opening(paragraph.text)
        if paragraph.prominence >= 0.97 * heading.prominence and not paragraph.aside:
            return
        if number and number.dotted:
            first = first or number.number
            if _depth(number.number) < _depth(first):
                return
            yield index
        elif not first and index - start > MAX_PREFACE:
            return


def _depth(number: str) -> int:
    return max(map(len, readings(number)))


def mark_optional(chapters: list[Section]) -> dict[str, list[Finding]]:
    """Returns what the report should say: the marks that are guesses, and the passages that may lack one."""
    sections = [section for chapter in chapters for section in chapter.walk()]
    text = "\n".join(paragraph.text for section in sections for paragraph in section.body)
    ranges, cited = _optional_ranges(text), set(phrases.CITED_AS_OPTIONAL.findall(text))
    likely = {section for section in sections if section.number in cited}
    for siblings in (chapters, *(section.children for section in sections)):
        likely.update(_announced(siblings))
    guessed: list[Finding] = []
    unmarked: list[Finding] = []
    titles = Counter(section.title for section in sections)
    last_pages = set(takewhile(lambda section: not section.number, reversed(sections)))
    pending = chapters[::-1]
    while pending:
        section = pending.pop()
        evidence = _evidence(section, ranges, section in likely)
        if evidence is Evidence.WEAK and _length(section) > MAX_GUESSED_SHARE * len(text):
            evidence = Evidence.SLIGHT
        section.optional = evidence in (Evidence.WEAK, Evidence.CLEAR)
        name = f"{section.number or ''} {section.title}".strip()
        if evidence is Evidence.WEAK:
            guessed.append(Finding(name, section))
        elif evidence is Evidence.SLIGHT and titles[section.title] < COMMON_TITLE:
            unmarked.append(Finding(name, section))
        elif evidence is Evidence.NONE and not phrases.NO_RULES.search(section.title):
            guessed += _split_off_options(section)
            unmarked += _optional_passages(section)[:1]
        if section.optional:  # and its children with it
            aids = _take_play_aids(section, last_pages)
            unmarked += [Finding(aid.title, aid) for aid in aids]
            chapters += aids
        else:
            _label_optional_paragraphs(section)
            pending += section.children[::-1]
    return {
        "Marked as optional, though the book does not say so plainly": guessed,
        "Not marked as optional, but may be so in whole or in part": unmarked,
    }


def _announced(siblings: list[Section]) -> Iterator[Section]:
    """The rules after an "Optional Rules" that holds none itself, since they are numbered on its level."""
    is_announced = False
    for section in siblings:
        texts = [paragraph.text for paragraph in section.body]
        is_bare = not section.children and len(texts) <= 1
        if is_bare and phrases.GROUP_TITLE.search(section.title):
            is_announced = all(map(phrases.ANNOUNCEMENT.search, texts))
        elif is_announced and section.number and not phrases.AFTER_OPTIONAL.search(section.title):
            yield section
        else:
            is_announced = False


def _take_play_aids(optional: Section, last_pages: set[Section]) -> list[Section]:
    """Optional rules often come last, but the charts after them are for the whole game."""
    aids = []
    for section in optional.walk():
        own = [child for child in section.children if child in last_pages and _is_play_aid(child)]
        section.children = [child for child in section.children if child not in own]
        aids += own
    return aids


def _length(section: Section) -> int:
    return sum(len(paragraph.text) for inner in section.walk() for paragraph in inner.body)


def _optional_ranges(text: str) -> list[tuple[Parts, Parts]]:
    listed = " ".join(phrases.NUMBERED_AS_OPTIONAL.findall(text))
    return [(parts(first), parts(last or first)) for first, last in phrases.RANGE.findall(listed)]


def _evidence(section: Section, ranges: list[tuple[Parts, Parts]], is_likely: bool) -> Evidence:
    """`ranges` are the numbers that a sentence calls optional. `is_likely` is by other sections' words."""
    number, title = section.number, section.title
    texts = [paragraph.text for paragraph in section.body if paragraph.text]
    first = texts[0][:MAX_OPENING_CHARS] if texts else ""
    is_short = len(texts) <= MAX_SHORT_RULE and not section.children
    if section.optional or (number and any(low <= parts(number) <= high for low, high in ranges)):
        return Evidence.CLEAR
    if names_optional_rules(title):
        is_free_choice = title.lower().endswith(" optional") and phrases.FREE_CHOICE.match(first)
        if is_free_choice or (is_short and phrases.SIGNPOST.match(first)):
            return Evidence.NONE
        return Evidence.WEAK if phrases.VARIANT_OF_THING.search(title) else Evidence.CLEAR
    if phrases.CLEAR_OPENING.search(first):
        return Evidence.CLEAR
    is_offered = any(phrases.OFFER.search(text[:MAX_OPENING_CHARS]) for text in texts[:MAX_SHORT_RULE])
    if (
        phrases.LIKELY_TITLE.search(title)
        or phrases.LIKELY_OPENING.search(first)
        or is_likely
        or (is_offered and (phrases.POSSIBLE_TITLE.search(title) or phrases.OPTION_TITLE.search(title)))
        or (is_short and any(map(phrases.THIS_IS_OPTIONAL.search, texts)))
    ):
        return Evidence.WEAK
    if phrases.POSSIBLE_TITLE.search(title) or phrases.AGREEMENT.match(first):
        return Evidence.SLIGHT
    return Evidence.NONE


def _split_off_options(section: Section) -> list[Finding]:
    """Makes an entry of each paragraph that starts "Optional rule:", with any list under it.

    Returns the doubtful ones, such as those that other text follows, which may be a part of them.
    """
    options: list[Section] = []
    unsure = []
    body, section.body = section.body, []
    current, depth = section, 0
    for paragraph in body:
        if label := phrases.LABEL.match(paragraph.text):
            name = label["name"].strip(" :(") or section.title or section.name
            current = Section(f"{name} ({label['kind'].lower()})", page=paragraph.page, optional=True)
            options.append(current)
            if label["name"]:  # "Sherman variants:" may only list tanks
                unsure.append(Finding(current.title, current))
            depth, paragraph.depth, paragraph.aside = paragraph.depth, 0, False
        elif current is not section and paragraph.text and paragraph.depth <= depth:
            is_announced = not depth and current.body[-1].text.endswith(":")
            if not is_announced:
                unsure.append(Finding(current.title, current))
                current = section
        current.body.append(paragraph)
    section.children[:0] = options
    return list(dict.fromkeys(unsure))


def _optional_passages(section: Section) -> list[Finding]:
    """The paragraphs of a standard rule that offer an optional one. Where that ends is not known."""
    found = []
    for paragraph in section.body:
        if offer := phrases.PASSAGE.search(paragraph.text):
            words = shorten(without_icons(paragraph.text[offer.start() :]), 40)
            found.append(Finding(f'"{words}" in {section.name}', section, paragraph.page))
    return found


def _label_optional_paragraphs(section: Section) -> None:
    """A paragraph that is optional by its colour or tint says so in words, within a standard rule."""
    for paragraph in section.body:
        if paragraph.optional and paragraph.text and "optional" not in paragraph.text[:40].lower():
            paragraph.text = join(" ", (OPTIONAL_LABEL, paragraph.text))
