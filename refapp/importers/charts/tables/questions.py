"""Where a file has several tables, each has questions and answers of its own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from refapp.importers.chart_text.dice import DiceHints
from refapp.importers.charts.tables.model import Table
from refapp.importers.charts.tables.single import import_table
from refapp.importers.draft import Choice, Draft, Note, Question
from refapp.importers.job import CHART_OPTIONS, Options
from refapp.importers.names import file_stem

_CHART_FLAG = re.compile(r"--(roll|columns|blank) (\"[^\"]+\"|[\w-]+)|--(roll|turned|upright)\b")


def import_one_of_several(
    table: Table, id: str, options: Options, dice: DiceHints, stays_in_rule: bool = False
) -> Draft:
    """A plain option such as --roll counts only where it is an answer that one of its questions offers."""
    id = file_stem(id)
    own = with_answers(Options(), options.answers, id)
    draft = import_table(table, id, own, stays_in_rule, dice)
    for _ in CHART_OPTIONS:  # an answer may bring up the next question
        offered = _offered(options, [note.question for note in draft.notes if note.question])
        given = {name: getattr(options, name) for name in offered if getattr(own, name) is None}
        if not given:
            break
        own = replace(own, **given)
        draft = import_table(table, id, own, stays_in_rule, dice)
    draft.worth_a_look = [_for_one_table(note, table.title, id) for note in draft.notes]
    return draft


def _offered(options: Options, questions: Sequence[Question]) -> set[str]:
    """The names of the options whose values are among the questions' choices."""
    choices = [choice for question in questions for choice in question.choices]
    answers = {(name, value) for choice in choices for name, value in choice.options.items()}
    offered = {name for name, value in answers if str(getattr(options, name)).casefold() == value}
    return offered | {"blank"} if options.blank and ("blank", "-") in answers else offered


def with_answers(options: Options, answers: Mapping[str, str], id: str) -> Options:
    roll, columns, turned, blank = (answers.get(f"{id}.{name}") for name in CHART_OPTIONS)
    return Options(
        roll=roll or options.roll,
        columns=columns or options.columns,
        turned=turned == "true" if turned else options.turned,
        blank=blank or options.blank,
    )


def _for_one_table(note: Note, title: str, id: str) -> Note:
    text = note.text if title in note.text else f"{title}: {note.text}"
    question = note.question
    if question:
        choices = [
            Choice(choice.label, {f"{id}.{name}": value for name, value in choice.options.items()})
            for choice in question.choices
        ]
        typed = question.typed_option and f"{id}.{question.typed_option}"
        question = Question(question.text, choices, typed)

    def as_answer(flag: re.Match[str]) -> str:
        bare = {"roll": "roll=DICE", "turned": "turned=true", "upright": "turned=false"}
        return f"--answer {id}.{bare[flag[3]]}" if flag[3] else f"--answer {id}.{flag[1]}={flag[2]}"

    return replace(note, text=_CHART_FLAG.sub(as_answer, text), question=question)
