"""A guided walk through an entry's procedure.

The URL holds every answer and roll so far, so it works without scripts. With them it is also in the log.
"""

from secrets import token_hex

from refapp.errors import BadInput
from refapp.library import play
from refapp.library.calculators import Calculation
from refapp.library.play import Walk
from refapp.web.components import forms
from refapp.web.components.forms import Action
from refapp.web.components.player import Page, Player, pack_fields, unpack, whereabouts
from refapp.web.components.worksheet import follow, tracked_position_url, worksheet_context
from refapp.web.components.worksheet_form import WorksheetForm, read_worksheet, worksheet_fields, worksheet_of
from refapp.web.site import Query, Site

SUMMARY = "end"  # in place of a step's key


class Progress:
    """What has been done in one walk. `held` has, by step, the answer or the worksheet's fields."""

    def __init__(self, player: Player, entry: str, query: Query) -> None:
        # A position other than the player's own, whose game it must not touch.
        self.link = query.get("_at", "")
        self.linked = player.unpacked_game(self.link) if self.link else None
        if self.linked:
            player = Player(player.library, player.pack)
        self.player, self.entry = player, entry
        self.steps = play.walk(player.library, player.pack.id, entry, {}, {}).steps
        self.keys = list(self.steps)
        self.id = query.get("_walk") or (token_hex(4) if player.game else "")
        # Older links go by a step's number.
        held = {key: query.get(f"_.{key}") or query.get(f"_{n}") for n, key in enumerate(self.keys, 1)}
        self.held = {key: text for key, text in held.items() if text}

    def catch_up(self) -> None:
        """Takes the walk from the saved game, if it is there."""
        game = self.player.game
        saved = game.walk(self.id) if game else None
        if not (game and saved):
            return
        # A question may have left the pack since it was answered.
        self.held = {key: answer for key, answer in saved.answers.items() if key in self.steps}
        for key, step in self.steps.items():
            if step.calculator and (roll := game.roll(self.roll_id(key))):
                sheet = worksheet_of(self.player.pack.calculators[step.calculator], roll)
                self.held[key] = pack_fields(worksheet_fields(sheet))

    def roll_id(self, key: str) -> str:
        return f"{self.id}.{key}"

    @property
    def answers(self) -> dict[str, str]:
        return {key: text for key, text in self.held.items() if self.steps[key].ask and text in ("yes", "no")}

    def save(self) -> None:
        self.player.do(do="walk", id=self.id, entry=self.entry, answers=self.answers)

    def walk(self, with_rolls: bool = False) -> Walk:
        rolls = {key: self._calculation(key) for key in self.held} if with_rolls else {}
        made = {key: calculation for key, calculation in rolls.items() if calculation}
        return play.walk(self.player.library, self.player.pack.id, self.entry, self.answers, made)

    def _calculation(self, key: str) -> Calculation | None:
        id = self.steps[key].calculator
        try:
            return (
                read_worksheet(self.player.pack.calculators[id], unpack(self.held[key])).calculation
                if id
                else None
            )
        except BadInput:
            return None

    def place(self, asked: str) -> str:
        """The step to show. No question can be skipped, and an answer may end the walk."""
        if asked.isdecimal():
            asked = [*self.keys, SUMMARY][min(max(int(asked[:4]), 1) - 1, len(self.keys))]
        if asked not in (*self.keys, SUMMARY):
            asked = next((key for key in reversed(self.keys) if key in self.held), self.keys[0])
        walk = self.walk()
        stop = walk.reach()
        if stop is None or asked in walk.reached():
            return asked
        return SUMMARY if walk.ending(stop) else stop

    def after(self, key: str) -> str:
        return [*self.keys, SUMMARY][self.keys.index(key) + 1]

    def fields(self, key: str) -> dict[str, str]:
        held = {f"_.{step}": text for step, text in self.held.items()}
        return {"_step": key, "_walk": self.id, "_at": self.link, **held}

    def url(self, key: str | None = None) -> str:
        return self._url(self.fields(key) if key else {})

    @property
    def new_url(self) -> str:
        """Starts another walk."""
        return self._url({"_at": self.link})

    def _url(self, query: dict[str, str]) -> str:
        return self.player.library.urls.page(
            "games", self.player.pack.id, "procedures", self.entry, query=query
        )


def procedure(site: Site, query: Query, player: Player, id: str) -> Page:
    progress = Progress(player, id, query)
    action = forms.action_of(query)
    if action and action.verb == "refresh":
        progress.catch_up()
    key = progress.place(query.get("_step", ""))
    if action and action.verb == "answer" and action.subject in progress.steps:
        progress.held[action.subject] = action.detail
        progress.save()
        key, action = progress.place(progress.after(action.subject)), None
    step = progress.steps.get(key)
    context: dict[str, object] = {}
    if step and step.calculator:
        context = _roll(site, progress, key, query, action)
    walk = progress.walk(with_rolls=step is None)
    earlier = walk.reached() if step is None else progress.keys[: progress.keys.index(key)]
    context |= {
        "entry": player.pack.entries[id],
        "progress": progress,
        "position_url": player.link_to(progress.linked) if progress.linked else None,
        "whereabouts": whereabouts(progress.linked) if progress.linked else "",
        "walk": walk,
        "key": key,
        "step": step,
        "number": len(earlier) + 1,
        "back": progress.url(earlier[-1]) if earlier else None,
        "onward": progress.url(progress.after(key)) if step else None,
    }
    url = progress.url(key)
    form = context.get("form")
    if isinstance(form, WorksheetForm):
        url = tracked_position_url(form, action, context) or url
    is_same_step = action is not None and key == query.get("_step")
    return Page(
        url,
        "procedure.html",
        context,
        status=400 if context.get("refusal") else 200,
        redirects=url != progress.url(key),
        follow=follow(action, context) if is_same_step else "main",
    )


def _roll(site: Site, progress: Progress, key: str, query: Query, action: Action | None) -> dict[str, object]:
    """A step that is a calculator. Its worksheet comes from its form, or else from the URL."""
    player = progress.player
    calculator = player.pack.calculators[str(progress.steps[key].calculator)]
    fields = query if "_from" in query and key == query.get("_step") else unpack(progress.held.get(key, ""))
    form = WorksheetForm(calculator, fields, player, progress.linked, fixed_id=progress.roll_id(key))
    form.press(action)
    if form.roll and action and action.verb not in ("refresh", "undo", "redo"):
        progress.save()
    if action and action.verb in ("undo", "redo"):
        progress.catch_up()
    progress.held[key] = pack_fields(form.url_fields())
    context = worksheet_context(site.library.urls, form, progress.url(), progress.fields(key))
    return {**context, "refusal": form.error}
