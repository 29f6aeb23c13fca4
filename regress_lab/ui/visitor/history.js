// Streamlit adds a history entry for each change of the address. Back should leave the screen,
// and not undo its controls one at a time.
history.pushState = function (state, title, url) {
  const [now, next] = [new URL(location), new URL(url, location)];
  const kept = (key) => now.searchParams.get(key) === next.searchParams.get(key);
  const stays =
    now.pathname === next.pathname && (!now.search || ["data", "lesson", "step"].every(kept));
  History.prototype[stays ? "replaceState" : "pushState"].call(this, state, title, url);
};
