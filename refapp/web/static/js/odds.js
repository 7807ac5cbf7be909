// The odds page remembers each game's columns, and offers a new game the ones last used.
whenShown((cause) => {
  const form = one("#odds", main);
  if (!form) return;
  const scales = recall("odds", {});
  const key = `for:${game ?? ""}`;
  const saved = scales[key] ?? scales.last;
  if (cause === "load" && saved && !new URLSearchParams(location.search).has("columns")) {
    inTurn(() => show(withFields(location.href, Object.entries(saved)), "fill"));
  } else if (cause === "edit" && form.dataset.scale) {
    const scale = JSON.parse(form.dataset.scale);
    remember("odds", { ...scales, [key]: scale, last: scale });
  }
});
