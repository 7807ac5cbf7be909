// The player's position: the turn and trackers that pages carry in their address, kept between visits.
const positionOn = (page) => JSON.parse(one("[data-position]", page)?.dataset.position ?? "null");
const sameTrackers = (a, b) => Object.keys({ ...a, ...b }).every((name) => a[name] === b[name]);
let visiting = false;

function positionFields() {
  const { turn, trackers } = savedPosition();
  return new URLSearchParams({ ...trackers, ...(turn && { turn }) });
}

function withFields(url, fields) {
  const filled = new URL(url, location);
  for (const [name, value] of fields) if (!filled.searchParams.has(name)) filled.searchParams.set(name, value);
  return filled.href;
}

// Secrets travel in a request's body, and only once revealed: never in an address.
function revealedSecrets() {
  const { secrets, revealed } = savedPosition();
  const open = Object.entries(secrets).filter(([name]) => revealed[name]);
  return open.length && positionOn(main) && !visiting ? new URLSearchParams(open) : undefined;
}

function showSaved() {
  const fields = new URLSearchParams(savedPosition().trackers);
  const phase = new URLSearchParams(location.search).get("_phase");
  if (phase) fields.set("_phase", phase);
  visiting = false;
  history.replaceState({ mine: true }, "");
  inTurn(() => show(withFields(location.pathname, fields), "fill"));
}

function adopt({ turn, trackers }) {
  changePosition((position) => Object.assign(position, { turn: turn ?? position.turn, trackers }));
  history.replaceState({ mine: true }, "");
}

// A link that brings other trackers is only visited, until the player takes it over.
function arrive(shown) {
  const saved = savedPosition();
  const brings = Object.keys(shown.trackers).length > 0;
  const unused = !saved.turn && !Object.keys(saved.trackers).length;
  const differs = !sameTrackers(shown.trackers, saved.trackers);
  const otherTurn = shown.turn && shown.turn !== saved.turn;
  visiting = brings && !unused && !history.state?.mine && (differs || otherTurn);
  if (visiting) return;
  if (unused && !history.state?.mine) adopt(shown);
  else if (differs || revealedSecrets()) showSaved();
}

function drawPosition() {
  const { turn, trackers, secrets, revealed } = savedPosition();
  for (const link of all("a[data-turn]")) {
    const url = turn ? link.dataset.turn.replace(/\d+$/, turn) : link.dataset.turn;
    link.href = withFields(url, new URLSearchParams(trackers));
  }
  for (const notice of all("[data-visiting]")) notice.hidden = !visiting;
  for (const link of all("#share")) link.textContent = location.href;
  for (const form of all("[data-secret]")) {
    const name = form.dataset.secret;
    const held = name in secrets && !visiting;
    const button = one("[data-reveal]", form);
    button.hidden = !held;
    button.textContent = revealed[name] ? "Hide" : "Reveal";
    if (held && !revealed[name]) one("output", form).textContent = "Chosen, and hidden";
  }
}

whenShown((cause) => {
  if (!game) return;
  const shown = positionOn(main);
  if (shown && (cause === "load" || cause === "back")) arrive(shown);
  else if (shown && cause !== "fill" && !visiting && !one("[aria-invalid]", main)) adopt(shown);
  drawPosition();
  // A calculator opened afresh takes the trackers that it shares with the position.
  const fills = one("[data-fills]", main)?.dataset.fills.split(" ") ?? [];
  const fields = [...positionFields()].filter(([name]) => fills.includes(name));
  const url = withFields(location.href, fields);
  if (fields.length && cause === "load" && url !== location.href) inTurn(() => show(url, "fill"));
});

on("click", "[data-adopt]", () => {
  const { turn, trackers } = savedPosition();
  log({ title: "Took over a shared position", text: "Undo brings yours back", before: { turn, trackers } });
  adopt(positionOn(main));
  showSaved();
});
on("click", "[data-new-game]", () => {
  const { log: rolls, ...before } = savedPosition();
  remember(`position:${game}`, {});
  log({ title: "Started a new game", text: "Undo brings the last one back", before: { ...before, log: rolls.filter((line) => !line.before) } });
  location.assign(one("a[data-turn]").dataset.turn);
});
on("submit", "[data-secret]", (form, event) => {
  event.preventDefault();
  const name = form.dataset.secret;
  const value = new FormData(form, event.submitter).get(name);
  changePosition(({ secrets, revealed }) => {
    delete revealed[name];
    if (value) secrets[name] = value;
    else delete secrets[name];
  });
  form.reset();
  one("details", form).open = false;
  inTurn(() => show(location.href, "fill"));
});
on("click", "[data-reveal]", (button) => {
  const name = button.form.dataset.secret;
  changePosition(({ revealed }) => (revealed[name] = !revealed[name]));
  inTurn(() => show(location.href, "fill"));
});

// The next roll starts from the trackers that the last one moved.
const movedHere = new Set();
function takeMovedTrackers(fields) {
  const { trackers } = savedPosition();
  for (const name of movedHere) fields.set(name, trackers[name] ?? "");
  movedHere.clear();
}

// The server works out a tracker's new value, from the saved one where there is one.
on("click", "a[data-update]", (link, event) => {
  event.preventDefault();
  if (link.ariaDisabled) return;
  link.ariaDisabled = "true";
  inTurn(async () => {
    const { trackers } = savedPosition();
    const url = new URL(link.href);
    for (const [name, value] of Object.entries(trackers)) url.searchParams.set(name, value);
    const { page, ok } = await fetchPage(url);
    if (!ok) return say(one(".error, .fault", page).textContent);
    const name = link.dataset.update;
    const moved = positionOn(page).trackers[name];
    const title = link.lastChild.textContent;
    log({ title, text: `Now ${moved}`, tracker: name, was: trackers[name] });
    changePosition((position) => (position.trackers[name] = moved));
    movedHere.add(name);
    link.setAttribute("aria-current", "true");
    say(`Saved: ${title}`);
    drawPosition();
  });
});

// The odds page remembers each game's columns.
whenShown((cause) => {
  const form = one("#odds", main);
  if (!form) return;
  const fields = new URLSearchParams(location.search);
  const scales = recall("odds", {});
  const key = `for:${game ?? ""}`;
  const saved = scales[key] ?? scales.last;
  if (cause === "load" && saved && !fields.has("columns")) {
    inTurn(() => show(withFields(location.href, Object.entries(saved)), "fill"));
  } else if (cause === "edit" && form.dataset.scale) {
    const scale = JSON.parse(form.dataset.scale);
    remember("odds", { ...scales, [key]: scale, last: scale });
  }
});
