// Secret trackers stay in this browser. Once revealed they travel in a request's body: never in an address.
function revealedSecrets() {
  const { secrets, revealed } = savedPosition();
  const open = Object.entries(secrets).filter(([name]) => revealed[name]);
  return open.length && positionOn(main) && !visiting ? new URLSearchParams(open) : undefined;
}

whenShown(() => {
  for (const form of all("[data-secret]")) {
    const { secrets, revealed } = savedPosition();
    const name = form.dataset.secret;
    const button = one("[data-reveal]", form);
    form.hidden = visiting;
    button.hidden = !(name in secrets);
    button.textContent = revealed[name] ? "Hide" : "Reveal";
    if (name in secrets && !revealed[name]) one("output", form).textContent = "Chosen, and hidden";
  }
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
  one("summary", form).focus();
  redraw();
});
on("click", "[data-reveal]", (button) => {
  const name = button.form.dataset.secret;
  changePosition(({ revealed }) => (revealed[name] = !revealed[name]));
  redraw();
});
