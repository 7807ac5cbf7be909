// Last of all: wake the page, and have the service worker keep this game's offline copy.
document.documentElement.classList.add("scripted");
if (matchMedia("(min-width: 860px)").matches) for (const panel of all("#position")) panel.open = true;
// A sheet that was reloaded is now a page of its own.
if (history.state?.sheet) history.replaceState(null, "");
announce("load");
// A page that Back brings from memory may show an older position, or a secret that is hidden by now.
addEventListener("pageshow", (event) => {
  if (!event.persisted || sheet.open || !found.hidden) return;
  announce("load");
  if (positionOn(main)) redraw();
});

if (navigator.serviceWorker) {
  const keep = (url) => navigator.serviceWorker.ready.then((worker) => worker.active.postMessage(url));
  navigator.serviceWorker.register(`${root}worker.js`);
  // A long book is kept only when asked for: it may be megabytes.
  if (small) keep(offline);
  on("click", "a[download]", () => keep(offline));
}
