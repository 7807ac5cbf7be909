// Forms and links marked data-live fetch the page that they name, and morph this one into it.
const main = one("main");
const address = () => location.pathname + location.search;
let shownAddress = address();
let lastCause = "load";
let queue = Promise.resolve();
const unsent = new Map();

const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

async function fetchPage(url, body) {
  const response = await fetch(url, body && { method: "POST", body });
  return { page: parsed(await response.text()), url: response.url, ok: response.ok };
}

// One request at a time, so that each tap builds on the one before.
function inTurn(job) {
  queue = queue.then(job).catch((error) => {
    if (!(error instanceof TypeError)) return reportError(error);
    say("No connection. The offline copy has every chart and its chances.");
  });
}

function announce(cause) {
  lastCause = cause;
  document.dispatchEvent(new CustomEvent("shown", { detail: cause }));
}
const whenShown = (handle) => document.addEventListener("shown", (event) => handle(event.detail));

// The cause is "edit", "step", "roll", "fill" or "back". A run of edits is one step of the history.
async function show(target, cause, typing) {
  const { page, url, ok } = await fetchPage(target, revealedSecrets());
  // A refusal that has no form to show must not take this one away.
  if (!ok && !one("form[data-live]", page)) return say((one(".fault", page) ?? page.body).textContent);
  const stays = cause === "fill" || cause === "back" || (cause === "edit" && lastCause === "edit");
  if (stays || url === location.href) history.replaceState(history.state, "", url);
  else history.pushState({ mine: history.state?.mine }, "", url);
  shownAddress = address();
  document.title = page.title;
  Idiomorph.morph(main, [...one("main", page).childNodes], {
    morphStyle: "innerHTML",
    ignoreActiveValue: typing,
    callbacks: { beforeAttributeUpdated: (name, _, change) => name !== "open" || change !== "remove" },
  });
  for (const [field, state] of unsent) Object.assign(field, state);
  announce(cause);
}

function send(form, action, typing) {
  const formId = form.getAttribute("id");
  inTurn(() => {
    const current = document.getElementById(formId);
    const fields = new URLSearchParams(new FormData(current));
    fields.set("_do", action);
    unsent.clear();
    if (action === "clear") takeMovedTrackers(fields);
    const throws = /^(roll|throw)/.test(action) || fields.get("_number");
    const cause = throws ? "roll" : /^(again|swap|clear)/.test(action) ? "step" : "edit";
    return show(`${current.getAttribute("action")}?${fields}`, cause, typing);
  });
}

let typingTimer;
on("input", "form[data-live] :is(input, select)", (field) => {
  if (field.matches("[data-waits]")) return;
  unsent.set(field, { value: field.value, checked: field.checked });
  const { form } = field;
  clearTimeout(typingTimer);
  if (field.matches("select, [type=checkbox], [type=radio]")) send(form, "show");
  else if (!/[-+.,/]\s*$/.test(field.value)) typingTimer = setTimeout(() => send(form, "show", true), 180);
});
on("submit", "form[data-live]", (form, event) => {
  event.preventDefault();
  clearTimeout(typingTimer);
  send(form, event.submitter?.value ?? "show");
});
on("click", "a[data-live]", (link, event) => {
  event.preventDefault();
  const { href, hash } = link;
  inTurn(async () => {
    await show(href, "step");
    (hash ? one(hash) : one("h1"))?.scrollIntoView({ block: hash === "#main" ? "start" : "nearest" });
  });
});
on("pointerdown", "[data-plus]", (_, event) => event.preventDefault());
on("click", "[data-plus]", (key) => {
  const field = one(".text", key.parentNode);
  field.focus();
  field.setRangeText("+", field.value.length, field.value.length, "end");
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
    const lit = one("thead .lit, [aria-current]", scroller);
    if (lit) scroller.scrollLeft = lit.offsetLeft - (scroller.clientWidth - lit.offsetWidth) / 2;
  }
}
whenShown(() => centreLit(main));

on("click", "[data-copy]", (button) => {
  const source = one(button.dataset.copy);
  getSelection().selectAllChildren(source);
  // The clipboard API is not offered on a plain-HTTP LAN, where most tables play.
  say(document.execCommand("copy") ? "Copied." : "Selected: now copy it.");
});
