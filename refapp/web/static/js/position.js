// The player's position: the turn, phase and trackers that pages carry in their address, kept between visits.
const positionOn = (page) => JSON.parse(one("[data-position]", page)?.dataset.position ?? "null");
// While the page shows someone else's position.
let visiting = false;

function positionFields() {
  const { turn, trackers } = savedPosition();
  return new URLSearchParams({ ...trackers, ...(turn && { turn }) });
}

function withFields(url, fields) {
  const filled = new URL(url, location);
  for (const [name, value] of fields)
    if (!filled.searchParams.has(name)) filled.searchParams.set(name, value);
  return filled.href;
}

// This turn and phase, with the saved trackers.
function showSaved() {
  const fields = new URLSearchParams(savedPosition().trackers);
  const { phase } = positionOn(main);
  if (phase > 1) fields.set("_phase", phase);
  visiting = false;
  history.replaceState({ mine: true }, "");
  inTurn(() => show(withFields(location.pathname, fields), "fill"));
}

function adopt(shown) {
  changePosition((position) => Object.assign(position, shown));
  history.replaceState({ mine: true }, "");
}

// A link that brings other trackers is only visited, until the player takes it over.
function arrive({ trackers, ...place }) {
  const saved = savedPosition();
  const mine = history.state?.mine;
  // The address counts, and not the page, which leaves out a tracker that the pack has since dropped.
  const given = new URLSearchParams(location.search);
  const differs = Object.keys({ ...trackers, ...saved.trackers }).some(
    (name) => given.get(name) !== saved.trackers[name],
  );
  const brings = Object.keys(trackers).length > 0;
  const unused = !saved.turn && !Object.keys(saved.trackers).length;
  const otherTurn = place.turn && saved.turn && place.turn !== saved.turn;
  visiting = brings && !unused && !mine && Boolean(differs || otherTurn);
  if (visiting) return;
  if (unused && !mine) adopt({ trackers, ...place });
  else if (differs || revealedSecrets()) showSaved();
  else history.replaceState({ mine: true }, "");
}

function drawPosition() {
  const { turn, phase, trackers } = savedPosition();
  for (const link of all("a[data-turn]")) {
    const url = turn ? link.dataset.turn.replace(/\d+$/, turn) : link.dataset.turn;
    const fields = new URLSearchParams({ ...trackers, ...(phase > 1 && { _phase: phase }) });
    link.href = withFields(url, fields) + (phase > 1 ? "#phase" : "");
  }
  for (const notice of all("[data-visiting]")) notice.hidden = !visiting;
  for (const link of all("#share")) link.textContent = location.href.split("#")[0];
}

whenShown((cause) => {
  if (!game) return;
  const shown = positionOn(main);
  if (shown && (cause === "load" || cause === "back")) arrive(shown);
  else if (shown && cause !== "fill" && !visiting && !one("[aria-invalid]", main)) adopt(shown);
  drawPosition();
});

on("click", "[data-adopt]", () => {
  const { turn, phase, trackers } = savedPosition();
  log({
    title: "Took over a shared position",
    text: "Undo brings yours back",
    before: { turn, phase, trackers },
  });
  adopt(positionOn(main));
  showSaved();
});
on("click", "[data-new-game]", () => {
  const before = savedPosition();
  before.log = before.log.filter((line) => !line.before);
  remember(`position:${game}`, {});
  log({ title: "Started a new game", text: "Undo brings the last one back", before });
  location.assign(one("a[data-turn]").dataset.turn);
});
