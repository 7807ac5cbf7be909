"""Which rules are marked as optional, and which doubts about that reach the report."""

import pytest

from tests.importers.rulebooks.books import import_rulebook, loaded, read_book
from tests.importers.rulebooks.test_drawn_pages import TEXT, Book


def marks_and_notes(path):
    """The names of the optional entries, and the report's lines on guessed and on missing marks."""
    draft = import_rulebook(path)
    entries = loaded(draft).game("mine").entries.values()
    notes = [note.text for note in draft.notes]
    return (
        " ".join(entry.numbers[0] if entry.numbers else entry.title for entry in entries if entry.optional),
        "".join(note.partition(": ")[2] for note in notes if note.startswith("Marked as optional")),
        "".join(note.partition(": ")[2] for note in notes if note.startswith("Not marked as optional")),
    )


@pytest.mark.parametrize(
    "rule, marked, guessed, unmarked",
    [
        ("## 1.3 Fog (Opt.)\n@", "1.3", "", ""),
        ("## 1.3 Règles optionnelles\n@", "1.3", "", ""),
        ("## 1.3 Fog\nAll of the following rules are strictly optional.", "1.3", "", ""),
        ("## 1.3 Optional Leaders\n@", "1.3", "1.3 Optional Leaders", ""),
        ("## 1.3 Advanced Rules\n@\n### 1.3.1 Fog\n@", "1.3 1.3.1", "1.3 Advanced Rules", ""),
        ("## 1.3 Setup Options\nExperienced players may hide a picket.", "1.3", "1.3 Setup Options", ""),
        ("## 1.3 Fog\n@\n\n@ This rule is optional.", "1.3", "1.3 Fog", ""),
        ("## 1.3 Fog\n@\n## 1.4 Rain\nSee optional rule 1.3.", "1.3", "1.3 Fog", ""),
        (
            "## 1.3 Optional Rules\nUse any of the following rules.\n## 1.4 Fog\n@\n## 1.5 Scenarios\n@",
            "1.3 1.4",
            "1.4 Fog",
            "",
        ),
        ("## 1.3 Fog\n@\n\n**Optional Cavalry**\n\n@", "Optional Cavalry", "Optional Cavalry", ""),
        ("## 1.3 Game Options\nSets the size of the window.", "", "", "1.3 Game Options"),
        ("## 1.3 Game Options\nUse any or all of these.", "1.3", "1.3 Game Options", ""),
        ("## 1.3 Advanced Game\n@", "", "", "1.3 Advanced Game"),
        ("## 1.3 Fog\nBy mutual agreement, fog lasts.", "", "", "1.3 Fog"),
        ("## 1.3 Fog\n@\n\nOptional rule: Fog lasts.", "Fog (optional rule)", "", ""),
        ("## 1.3 Fog\n@\n\nMist (variant): It lasts.\n\n@", "Mist (variant)", "Mist (variant)", ""),
        ("## 1.3 Fog\n@\n\n@ Optional rule: Fog lasts.", "", "", '"Optional rule: Fog lasts." in 1.3'),
        ("## 1.3 Optional Rules\nOptional rules are found in the Playbook.", "", "", ""),
        ("## 1.3 Combat Options\n@", "", "", ""),
    ],
)
def test_a_mark_is_made_and_reported_by_its_evidence(saved, rule, marked, guessed, unmarked):
    book = f"## 1.1 Fords\n@\n\n@\n## 1.2 Ridges\n@\n\n@\n{rule}".replace("@", TEXT)
    assert marks_and_notes(saved("book.md", book)) == (marked, guessed, unmarked)


def test_a_summary_after_the_last_optional_rule_is_not_optional(tmp_path):
    book = Book(tmp_path / "book.pdf")
    for index, title in enumerate(["Fords", "Ridges", "Fog (Optional)"]):
        book.rule(40, 60 + 100 * index, f"1.{index + 1} {title}")
    book.showPage()
    book.words(40, 60, "Short Sequence of Play", "Times-Bold", 11)
    book.prose(40, 76)
    book.save()
    assert marks_and_notes(book.path) == ("1.3", "", "Short Sequence of Play (page 2)")


def test_an_optional_item_takes_its_own_list_but_not_the_next_item(saved):
    items = "- Optional rule: Fog lasts.\n    - Roll for it.\n- Rain ends."
    rule, option = read_book(saved("book.md", f"## 1.1 Weather\n{TEXT}\n\n{items}")).sections
    assert [paragraph.text for paragraph in rule.body] == [TEXT, "Rain ends."]
    assert [paragraph.text for paragraph in option.body] == ["Optional rule: Fog lasts.", "Roll for it."]
