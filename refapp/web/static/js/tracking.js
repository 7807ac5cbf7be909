// Calculators take trackers from the position, and their results move them.
const movedHere = new Set();

// The next roll starts from the trackers that the last one moved, but for one just changed by hand.
function takeMovedTrackers(fields) {
  const { trackers } = savedPosition();
  const byHand = [...unsent.keys()].map((field) => field.name);
  for (const name of movedHere) if (!byHand.includes(name)) fields.set(name, trackers[name] ?? "");
  movedHere.clear();
}

// The log tells which of this result's updates were made, so that none counts twice after a reload.
function drawUpdates() {
  const { log, trackers } = savedPosition();
  for (const line of log) {
    if (!line.tracker || line.from !== address()) break;
    document.getElementById(line.button)?.setAttribute("aria-current", true);
    movedHere.add(line.tracker);
  }
  // One that would change nothing is not offered.
  for (const link of all("[data-update]"))
    link.hidden = !link.hasAttribute("aria-current") && trackers[link.dataset.update] === link.dataset.to;
}

whenShown((cause) => {
  const fills = one("[data-fills]", main)?.dataset.fills.split(" ") ?? [];
  const fields = [...positionFields()].filter(([name]) => fills.includes(name));
  const url = withFields(location.href, fields);
  if (fields.length && cause === "load" && url !== location.href) inTurn(() => show(url, "fill"));
  movedHere.clear();
  if (one("[data-update]")) drawUpdates();
});

// The server works out a tracker's new value, from the saved one where there is one.
on("click", "a[data-update]", (link, event) => {
  event.preventDefault();
  if (link.hasAttribute("aria-current")) return;
  inTurn(async () => {
    const name = link.dataset.update;
    const was = savedPosition().trackers[name];
    const url = new URL(link.href);
    if (was) url.searchParams.set(name, was);
    const { page, ok } = await fetchPage(url);
    if (!ok) return say(one(".error, .fault", page).textContent);
    const moved = positionOn(page).trackers[name];
    const title = link.lastElementChild.textContent;
    log({ title, text: `Now ${moved}`, tracker: name, was, from: address(), button: link.id });
    changePosition((position) => (position.trackers[name] = moved));
    say(`Saved: ${title}`);
    drawUpdates();
    drawPosition();
  });
});
