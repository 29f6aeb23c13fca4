// What the browser's tab does for the app: it keeps its history short and a hidden test error
// hidden, holds the key to its visitor's files, and wakes the page after a lost connection.
const NAME = "regress-lab files";
const HIDING = "regress-lab hides";
const CONNECTION = "data-test-connection-state";

// Streamlit adds a history entry for each change of the address. Back should leave the screen,
// and not undo its controls one at a time. A lesson's next step also starts at its top.
function pushScreen(state, title, url) {
  const [now, next] = [new URL(location), new URL(url, location)];
  const kept = (key) => now.searchParams.get(key) === next.searchParams.get(key);
  const stays =
    now.pathname === next.pathname &&
    (!now.search || ["data", "table", "lesson", "step", "homework"].every(kept));
  History.prototype[stays ? "replaceState" : "pushState"].call(this, state, title, url);
  if (next.search) noteHiding();
  if (!kept("lesson") || !kept("step")) document.querySelector(".stMain").scrollTo(0, 0);
}

// In a frame on another site, storage can throw. The key then lasts until a reload.
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

const isHidden = () => /[?&]hide=(1|true)(&|$)/i.test(location.search);

const noteHiding = () => stored((storage) => storage.setItem(HIDING, isHidden() ? "1" : ""));

// Back can lead to a page that was loaded before the test error was hidden. Its session is
// another, so address.py cannot keep the hiding there.
function reloadIfShowing() {
  if (isHidden() || !stored((storage) => storage.getItem(HIDING))) return noteHiding();
  const url = new URL(location);
  url.searchParams.set("hide", "1");
  document.body.style.visibility = "hidden";
  location.replace(url);
}

// The server may have lost the session meanwhile, and Streamlit would not run the page again.
function onReconnection(wake) {
  const app = document.querySelector(`[${CONNECTION}]`);
  const changed = () => app.getAttribute(CONNECTION) === "CONNECTED" && wake();
  new MutationObserver(changed).observe(app, { attributeFilter: [CONNECTION] });
}

export default function ({ data, setStateValue }) {
  const isNew = !window.regressLabTab;
  const tab = (window.regressLabTab ??= { key: stored((storage) => storage.getItem(NAME)) });
  tab.greet = () => setStateValue("greeting", { key: tab.key, at: Date.now() });
  if (data.key) {
    tab.key = data.key;
    stored((storage) => storage.setItem(NAME, data.key));
  }
  if (!isNew) return;
  history.pushState = pushScreen;
  addEventListener("pageshow", ({ persisted }) => persisted && reloadIfShowing());
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") reloadIfShowing();
  else noteHiding();
  onReconnection(() => tab.greet());
  if (tab.key && !data.key) tab.greet();
}
