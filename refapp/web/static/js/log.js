// This game's rolls and tracker changes, newest first, with undo.
const LOG_LENGTH = 200;

function log(line) {
  changePosition((position) => (position.log = [line, ...position.log].slice(0, LOG_LENGTH)));
  drawLog();
}

function drawLog() {
  const lines = savedPosition().log;
  for (const place of all("[data-log]")) {
    place.hidden = !lines.length;
    const shown = lines.slice(0, Number(place.dataset.log));
    one("ol", place).replaceChildren(...shown.map((line) => row(line.url, line.title, line.text)));
  }
}

on("click", "[data-undo]", () => {
  const [line] = savedPosition().log;
  changePosition((position) => {
    position.log.shift();
    Object.assign(position, line.before);
    if (line.tracker) position.trackers[line.tracker] = line.was;
  });
  say(`Undone: ${line.title}`);
  drawLog();
  drawPosition();
  if (line.before && positionOn(main)) location.assign(one(".tabs [data-turn]").href);
  else if (positionOn(main)) showSaved();
  else if (line.url === address()) send(one("form[data-live]"), "clear");
  else if (line.tracker) redraw();
});

whenShown((cause) => {
  if (!game) return;
  const { title, rolled } = one("[data-rolled]", main)?.dataset ?? {};
  const { turn } = savedPosition();
  if (rolled && cause === "roll")
    log({ title: turn ? `Turn ${turn} · ${title}` : title, text: rolled, url: address() });
  drawLog();
});
