// The player's host in an exported page and on the site. It shows the screen that the address
// names. A page's `plan` has `groups` of screens, one a dataset or a step, chosen `by` a setting.

const parcels = new Map();
const regressLabParcel = (name, contents) => parcels.set(name, contents);

const GRID = "rgba(128, 130, 150, 0.2)";
const AXIS = { automargin: true, gridcolor: GRID, zerolinecolor: GRID };
const LOOK = {
  font: { family: '"Source Sans", sans-serif', size: 12 },
  paper_bgcolor: "rgba(0, 0, 0, 0)",
  plot_bgcolor: "rgba(0, 0, 0, 0)",
  modebar: { bgcolor: "rgba(0, 0, 0, 0)", color: "#858a99", activecolor: "#8b68f0" },
  xaxis: { ...AXIS, showgrid: false, zeroline: false },
  yaxis: AXIS,
};

const loaded = (script) =>
  new Promise((resolve, reject) => Object.assign(script, { onload: resolve, onerror: reject }));

// A script, since a page that is opened from a folder may not fetch.
async function parcel(name) {
  if (!parcels.has(name)) {
    const script = Object.assign(document.createElement("script"), { src: `assets/${name}.js` });
    await loaded(document.head.appendChild(script));
  }
  return parcels.get(name);
}

function labelThumb(input) {
  const text = JSON.parse(input.dataset.labels ?? "null")?.[input.value] ?? input.value;
  input.setAttribute("aria-valuetext", text);
  input.nextElementSibling.textContent = text;
  input.parentElement.style.setProperty("--at", (input.value - input.min) / (input.max - input.min || 1));
}

function startSite({ by, groups, sheet, config }) {
  const main = document.querySelector("main");
  const find = (key) => main.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const player = createPlayer({ find });
  const wireExercises = sheet && createSheet(sheet);
  const plotly = window.Plotly ?? loaded(document.getElementById("plotly"));
  const fonts = document.fonts.load('1rem "Source Sans"'); // Plotly measures its labels once
  const failed = () => (document.getElementById("failed").hidden = false);
  let stops = [];
  let turn = 0;
  let now; // the group and the variant on show

  const sliderKeys = () => [...main.querySelectorAll(".slider")].map((each) => each.dataset.key);

  async function showFigure(place, settings) {
    const { charts, frames } = await parcel(place.dataset.figure);
    const figure = frames && (await unpack(Uint8Array.from(atob(frames), (c) => c.charCodeAt(0))));
    if (!place.isConnected) return;
    if (figure) {
      for (const slider of figure.sliders) {
        const wanted = Number(settings.get(slider.key)?.replace(",", ".") ?? NaN);
        const input = place.querySelector(`[data-key="${slider.key}"] input`);
        if (!input || Number.isNaN(wanted)) continue;
        const at = nearest(slider.values.length, (i) => Math.abs(slider.values[i] - wanted));
        input.value = slider.counts ? slider.values[at] : at;
        labelThumb(input);
      }
      stops.push(player.play(figure));
    }
    await plotly;
    for (const [key, spec] of Object.entries(place.isConnected ? structuredClone(charts) : {})) {
      const plot = find(key).firstElementChild;
      const layout = { ...spec.layout, height: undefined, template: { layout: LOOK } };
      Plotly.newPlot(plot, spec.data, layout, { ...config, responsive: true });
      stops.push(() => Plotly.purge(plot));
    }
  }

  // site.css says which pages use this. A sentence that grows by a line still fits.
  function fillFrame() {
    const chart = main.querySelector(".chart")?.offsetHeight;
    main.style.setProperty("--room", `${chart + innerHeight - document.body.offsetHeight - 24}px`);
  }

  async function show(settings, isLink) {
    const mine = ++turn;
    const named = settings.get(by)?.toLowerCase();
    const group = groups.find((each) => named && [each.name, `${each.number}`].includes(named)) ?? groups[0];
    const fits = ([key, value]) => settings.get(key)?.toLowerCase() === value.toLowerCase();
    const variant = group.variants.findLast((each) => Object.entries(each.settings).every(fits));
    const [html] = await Promise.all([parcel(variant.screen), fonts]);
    if (mine !== turn) return;
    now = { group, variant };
    stops.forEach((stop) => stop());
    stops = [];
    main.innerHTML = html;
    main.querySelectorAll(".slider input").forEach(labelThumb);
    wireExercises?.();
    fillFrame();

    const shown = (key, value) =>
      key in variant.settings ||
      sliderKeys().includes(key) ||
      (key === by && [group.name, `${group.number}`].includes(named)) ||
      main.querySelector(`[data-setting="${CSS.escape(key)}"]`)?.dataset.usual === value;
    const lacking = [...settings].filter(([key, value]) => by && !shown(key, value));
    const notice = document.getElementById("lacking");
    notice.lastElementChild.textContent = lacking.map((pair) => pair.join("=")).join(", ");
    notice.hidden = !(isLink && lacking.length);
    if (!isLink) {
      // A control has taken these sliders off the screen, which is nobody's mistake.
      for (const [key] of lacking) settings.delete(key);
      setAddress(`?${settings}`);
    }
    document.getElementById("failed").hidden = true;

    for (const place of main.querySelectorAll("[data-figure]")) {
      const draw = () => showFigure(place, settings).catch(failed);
      const closed = place.closest("details:not([open])");
      if (closed) closed.addEventListener("toggle", draw, { once: true });
      else draw();
    }
  }

  // `kept` names the settings of the present address that stay.
  function go(changes, kept, how = "replaceState") {
    const stay = [...new URLSearchParams(location.search)].filter(([key]) => kept.includes(key));
    const settings = new URLSearchParams({ ...Object.fromEntries(stay), ...changes });
    setAddress(`?${settings}`, how);
    return show(settings).catch(failed);
  }

  async function turnTo(name) {
    await go({ [by]: name }, [], "pushState");
    scrollTo(0, 0);
  }

  async function change(control, value) {
    const { setting, usual, resets } = control.dataset;
    const kept = [by, ...sliderKeys()].filter((key) => !resets.split(" ").includes(key));
    const wasInPopover = control.closest(".popover");
    // The other controls stay as they are only if the site holds that combination.
    const own = value === usual ? {} : { [setting]: value };
    const others = Object.entries(now.variant.settings).filter(([key]) => ![setting, ...sliderKeys()].includes(key));
    const both = { ...Object.fromEntries(others), ...own };
    const spelled = (settings) => `${Object.entries(settings).sort()}`;
    await go(now.group.variants.some((each) => spelled(each.settings) === spelled(both)) ? both : own, kept);
    const successor = main.querySelector(`[data-setting="${setting}"]`);
    if (successor && wasInPopover) successor.closest(".popover").open = true;
    successor?.querySelector("select, input:checked, [role=switch]").focus({ preventScroll: true });
  }

  main.addEventListener("input", ({ target }) => target.type === "range" && labelThumb(target));
  main.addEventListener("change", ({ target }) => {
    if (target.matches("[data-group]")) turnTo(target.value);
    else if (target.closest("[data-setting]")) change(target.closest("[data-setting]"), target.value);
  });
  addEventListener("click", async ({ target }) => {
    for (const each of main.querySelectorAll(".popover[open]")) each.open = each.contains(target);
    if (target.matches("button[data-group]")) turnTo(target.value);
    if (target.matches("[data-sliders]")) {
      await go(JSON.parse(target.dataset.sliders), [by]);
      main.querySelector(".slider").closest(".columns").scrollIntoView({ behavior: "smooth" });
    }
  });
  const follow = () => show(new URLSearchParams(location.search), true).catch(failed);
  addEventListener("popstate", follow);
  addEventListener("resize", fillFrame);
  follow();
}
