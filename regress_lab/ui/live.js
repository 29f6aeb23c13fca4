// The player's host in Streamlit. live.py puts the player's own script before this one.

const byKey = (key) => document.querySelector(`.st-key-${key}`);

// On a phone the menu covers the page, so it closes once a page or a dataset is chosen.
function closeMenuAfterChoice({ target }) {
  const isDataset = target.closest("[role=option]") && byKey("data")?.querySelector("[aria-expanded=true]");
  if (innerWidth >= 768 || !(isDataset || target.closest("[data-testid=stSidebarNavLink]"))) return;
  const close = "[data-collapsed=false] [data-testid=stSidebarCollapseButton] button";
  setTimeout(() => document.querySelector(close)?.click(), 150); // after the tap's own click
}

function createStage() {
  const stage = { listeners: new Set() };
  stage.player = createPlayer({
    find: byKey,
    // address.py reads this field. Streamlit takes its text when it loses the focus.
    moved(address, keys) {
      const field = byKey("moved_address").querySelector("textarea");
      enter(field, `${Date.now()} ${keys} ${address.searchParams}`);
      field.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
    },
    released: () => stage.listeners.forEach((listener) => listener()),
  });
  const addButtons = () => document.querySelectorAll(".stPlotlyChart").forEach(addButton);
  new MutationObserver(addButtons).observe(document.body, { subtree: true, childList: true });
  addButtons();
  addEventListener("pointerup", closeMenuAfterChoice, true);
  return stage;

  function addButton(chart) {
    const key = chart.closest("[class*=st-key-]").className.match(/st-key-(\S+)/)[1];
    // The Data page has one download for its whole grid.
    if (key.startsWith("scatter_") || chart.querySelector(`.st-key-csv_${key}`)) return;
    chart.querySelector(".csv")?.remove();
    const place = Object.assign(document.createElement("div"), { className: `csv st-key-csv_${key}` });
    place.innerHTML = `<button title="Download this chart's numbers">CSV</button>`;
    place.onclick = () => stage.ask((stage.asked = key));
    chart.append(place);
  }
}

export default function ({ data, setTriggerValue }) {
  const stage = (window.regressLabStage ??= createStage());
  if (data instanceof Uint8Array) {
    const playing = unpack(data).then(stage.player.play);
    return () => playing.then((stop) => stop());
  }
  if (data.listens) {
    const listener = () => setTriggerValue("release", Date.now());
    stage.listeners.add(listener);
    return () => stage.listeners.delete(listener);
  }
  stage.ask = (chart) => setTriggerValue("chart", chart);
  if (stage.asked && stage.asked === data.numbers.chart) {
    saveFile(`${stage.asked}.csv`, data.numbers.csv);
    stage.asked = undefined;
  }
}
