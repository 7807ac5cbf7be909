// Forms and links marked data-live fetch the page that they name, and morph this one into it.
const PATIENCE = 10000;
const TYPING_PAUSE = 180;
const main = one("main");
const address = () => location.pathname + location.search;
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
let shownAddress = address();
let lastCause = "load";
let queue = Promise.resolve();
let waiting = 0;
let typingTimer;
// Controls that were changed after the last request left, which its reply must not put back.
const unsent = new Map();

async function fetchPage(url, body) {
  const response = await fetch(url, {
    body,
    method: body ? "POST" : "GET",
    signal: AbortSignal.timeout(PATIENCE),
  });
  return { page: parsed(await response.text()), url: response.url, ok: response.ok };
}

// One request at a time, so that each tap builds on the one before.
function inTurn(job) {
  waiting++;
  main.setAttribute("aria-busy", true);
  queue = queue
    .then(job)
    .catch((error) => {
      if (!["TypeError", "TimeoutError", "AbortError"].includes(error.name)) return reportError(error);
      const kept = offline && navigator.serviceWorker?.controller;
      say(
        "No connection. ",
        kept ? make("a", { href: offline }, "Open the offline copy.") : "Open your offline copy.",
      );
    })
    .finally(() => --waiting || main.removeAttribute("aria-busy"));
}

function announce(cause) {
  lastCause = cause;
  document.dispatchEvent(new CustomEvent("shown", { detail: cause }));
}
const whenShown = (handle) => document.addEventListener("shown", (event) => handle(event.detail));

// The cause is "edit", "step", "roll", "fill" or "back".
async function show(target, cause, typing) {
  const { page, url, ok } = await fetchPage(target, revealedSecrets());
  // A refusal that has no form to show must not take this one away.
  if (!ok && !one("form[data-live]", page)) return say((one(".fault", page) ?? page.body).textContent);
  // A run of edits is one step of the history. Trackers make none, as Back does not undo them.
  const goesOn = cause === "edit" && (lastCause === "edit" || positionOn(main));
  const stays = goesOn || cause === "fill" || cause === "back" || url === location.href;
  history[stays ? "replaceState" : "pushState"]({ mine: history.state?.mine }, "", url);
  shownAddress = address();
  document.title = page.title;
  Idiomorph.morph(main, [...one("main", page).childNodes], {
    morphStyle: "innerHTML",
    ignoreActiveValue: typing,
    callbacks: { beforeAttributeUpdated: (name, _, change) => name !== "open" || change !== "remove" },
  });
  for (const [field, state] of unsent) Object.assign(field, state);
  main.classList.toggle("stale", unsent.size > 0);
  announce(cause);
}

const redraw = () => inTurn(() => show(location.href, "fill"));

// The form is read when its turn comes, so it holds the replies to earlier taps.
function send(form, action, typing) {
  const id = form.getAttribute("id");
  clearTimeout(typingTimer);
  inTurn(() => {
    const current = document.getElementById(id);
    if (!current) return;
    const fields = new URLSearchParams(new FormData(current));
    fields.set("_do", action);
    if (!action.startsWith("again")) takeMovedTrackers(fields);
    unsent.clear();
    const throws = /^(roll|throw)/.test(action) || fields.get("_number");
    const cause = throws ? "roll" : /^(again|swap|clear)/.test(action) ? "step" : "edit";
    return show(`${current.getAttribute("action")}?${fields}`, cause, typing);
  });
}

on("input", "form[data-live] :is(input, select):not([data-waits])", (field) => {
  // In the order of the taps, so that the last of several radio buttons wins.
  unsent.delete(field);
  unsent.set(field, { value: field.value, checked: field.checked });
  main.classList.add("stale");
  clearTimeout(typingTimer);
  const { form } = field;
  const unfinished = /[-+.,/]\s*$/.test(field.value);
  if (field.matches("select, [type=checkbox], [type=radio]")) send(form, "show");
  else if (!unfinished) typingTimer = setTimeout(() => send(form, "show", true), TYPING_PAUSE);
});
on("submit", "form[data-live]", (form, event) => {
  event.preventDefault();
  send(form, event.submitter?.value ?? "show");
});

// A link holds the answer as it last was, so a tap on one waits for the replies that are still due.
on("click", "main a[href], .tabs [data-turn]", (link, event) => {
  const [typedIn] = unsent.keys();
  if (typedIn?.form) send(typedIn.form, "show");
  if (!waiting) return;
  event.preventDefault();
  const { href } = link;
  queue.then(() => {
    // The morph may have turned a link that has no name into another one.
    const isSame = link.id || link.dataset.turn || link.href === href;
    if (!isSame) location.assign(href);
    else if (link.isConnected) link.click();
  });
});
on("click", "a[data-live]", (link, event) => {
  event.preventDefault();
  const { href, hash } = link;
  inTurn(async () => {
    await show(href, "step");
    one(hash || "h1")?.scrollIntoView({ block: hash ? "start" : "nearest" });
  });
});

on("pointerdown", "[data-plus]", (_, event) => event.preventDefault());
on("click", "[data-plus]", (key) => {
  const field = one(".text", key.parentNode);
  field.focus();
  field.setRangeText("+", field.value.length, field.value.length, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
});
on("focusin", ".stepper [type=text]", (field) => field.select());

addEventListener("popstate", () => {
  if (leaveOverlays() || address() === shownAddress) return;
  if (location.pathname === shownAddress.split("?")[0]) inTurn(() => show(address(), "back"));
  else location.reload();
});

// A wide chart scrolls to its lit column.
function centreLit(within) {
  for (const scroller of all(".scroll", within)) {
    const lit = one("thead :is(.used, .shifted), [aria-current]", scroller);
    if (lit) scroller.scrollLeft = lit.offsetLeft - (scroller.clientWidth - lit.offsetWidth) / 2;
  }
}
whenShown(() => centreLit(main));

on("click", "[data-copy]", (button) => {
  getSelection().selectAllChildren(one(button.dataset.copy));
  // The clipboard API is not offered on a plain-HTTP LAN, where most tables play.
  say(document.execCommand("copy") ? "Copied." : "Selected: now copy it.");
});
