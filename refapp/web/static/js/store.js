// What this browser remembers. Another format has other keys, so neither harms the other.
const FORMAT = 1;
const { root, game, offline } = document.body.dataset;
const storeKey = (name) => `refapp:${FORMAT}:${name}`;

function recall(name, blank) {
  try {
    return { ...blank, ...JSON.parse(localStorage.getItem(storeKey(name))) };
  } catch {
    return blank;
  }
}

function remember(name, value) {
  try {
    localStorage.setItem(storeKey(name), JSON.stringify({ ...value, format: FORMAT }));
  } catch {
    say("This browser will not store anything, so a reload will forget this.");
  }
}

function say(words) {
  const toast = one("#toast");
  toast.replaceChildren(make("p", { className: "notice toast" }, words));
  clearTimeout(say.timer);
  say.timer = setTimeout(() => toast.replaceChildren(), 3500);
}

const savedPosition = () => recall(`position:${game}`, { turn: null, trackers: {}, secrets: {}, revealed: {}, log: [] });

function changePosition(change) {
  const position = savedPosition();
  change(position);
  remember(`position:${game}`, position);
}
