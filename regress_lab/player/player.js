// Makes live figures follow their sliders. The page that holds them is the `host`:
//   find(key)             the element around the slider or the chart with this key
//   moved(address, keys)  optional: a slider has changed the address; `keys` name the sliders
//   released()            optional: a moved slider was let go

const ADDRESS_DELAY = 400; // milliseconds; Safari refuses more than 100 changes in 30 seconds

// Sets a field as typing would, which a plain assignment does not do under React.
function enter(field, value) {
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, value);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function setAddress(address, how = "replaceState") {
  try {
    history[how](history.state, "", address);
  } catch {
    // A page that is pasted into a frame has no address of its own.
  }
}

function createPlayer(host) {
  const figures = new Set();
  const textsOnShow = new WeakMap();
  let held, reporting, releasing; // the slider in the visitor's hand, and two timers
  let picking, isSecondClick; // on a zoomed chart, a click waits to see whether another follows

  const sliders = () => [...figures].flatMap((figure) => figure.sliders);
  const inputOf = (slider) => host.find(slider.key)?.querySelector("input[type=range]");

  function position(slider) {
    const value = Number((slider && inputOf(slider))?.value ?? 0);
    if (!slider?.counts) return value;
    return nearest(slider.values.length, (i) => Math.abs(slider.values[i] - value));
  }

  function moveTo(slider, at) {
    const [input, value] = [inputOf(slider), slider.counts ? slider.values[at] : at];
    if (input && Number(input.value) !== value) enter(input, value);
  }

  function* plotsOf(figure) {
    for (const [key, motion] of Object.entries(figure.charts)) {
      const plot = host.find(key)?.querySelector(".js-plotly-plot");
      if (plot?.layout?.meta === figure.name && plot.querySelector(".trace")) yield [plot, motion];
    }
  }

  function draw() {
    for (const figure of figures) {
      if (!figure.sliders.every(inputOf)) continue;
      const at = [position(figure.sliders[0]), position(figure.sliders[1])];
      for (const [plot, motion] of plotsOf(figure)) {
        moveChart(plot, motion, at);
        plot.dataset.playing = figure.name;
      }
      figure.texts.forEach((text, index) => {
        const place = document.querySelector(`[data-text="${figure.name}-${index}"]`);
        const html = textAt(text, at);
        if (!place || textsOnShow.get(place) === html) return;
        textsOnShow.set(place, html);
        place.innerHTML = html;
      });
    }
    if (held) reporting ??= setTimeout(report, ADDRESS_DELAY);
  }

  function report(at = held && position(held.slider)) {
    reporting = clearTimeout(reporting);
    if (!held || at === held.reported) return;
    held.reported = at;
    const address = new URL(location);
    address.searchParams.set(held.slider.key, held.slider.values[at]);
    host.moved?.(address, sliders().map((slider) => slider.key));
    setAddress(address);
  }

  function hold(event) {
    const slider = sliders().find((each) => host.find(each.key)?.contains(event.target));
    if (!slider || slider.key === held?.slider.key) return;
    release();
    const from = event.type === "input" ? NaN : position(slider);
    held = { slider, from, reported: from, typed: event.type === "keydown" };
  }

  function release() {
    clearTimeout(releasing);
    if (!held) return;
    const { slider, from, typed } = held;
    let at = position(slider);
    // Where a count skips values, an arrow key must still reach the next one.
    if (slider.counts && typed && at === from) {
      at += Math.sign(inputOf(slider)?.value - slider.values[at]) || 0;
    }
    moveTo(slider, at);
    report(at);
    held = undefined;
    if (at !== from) host.released?.();
  }

  function releaseAfter(delay) {
    clearTimeout(releasing);
    releasing = setTimeout(release, delay);
  }

  function click(event) {
    if (event.target.matches?.(".live-code .copy")) {
      getSelection().selectAllChildren(event.target.previousElementSibling);
      document.execCommand("copy"); // navigator.clipboard needs HTTPS
    }
    for (const figure of figures) {
      for (const [plot, motion] of plotsOf(figure)) {
        if (!motion.pick || !plot.contains(event.target) || event.target.closest(".modebar")) continue;
        const query = pickedQuery(plot, motion, position(figure.sliders[0]), event);
        if (query === undefined || isSecondClick) continue;
        const pick = () => {
          picking = undefined;
          moveTo(figure.sliders[1], query);
          releaseAfter(0);
        };
        if (isZoomed(plot)) picking = setTimeout(pick, plot._context.doubleClickDelay);
        else pick();
      }
    }
  }

  const on = (types, handler) => types.forEach((type) => addEventListener(type, handler, true));
  on(["pointerdown", "keydown", "input"], hold);
  on(["pointerup", "pointercancel", "keyup"], () => releaseAfter(0));
  on(["input"], () => {
    draw();
    // A screen reader moves a slider with neither a pointer nor a key, so it never lets go.
    if (Number.isNaN(held?.from)) releaseAfter(ADDRESS_DELAY);
  });
  on(["pointerdown"], () => {
    isSecondClick = picking !== undefined;
    picking = clearTimeout(picking);
  });
  on(["click"], click);
  // A thumb that moves changes its aria-valuetext; a chart that is drawn adds elements.
  const watched = { subtree: true, childList: true, attributeFilter: ["aria-valuetext"] };
  new MutationObserver(draw).observe(document.body, watched);

  return {
    // Takes what `unpack` gives, and returns a function that stops it.
    play(figure) {
      figures.add(figure);
      draw();
      return () => figures.delete(figure);
    },
  };
}

function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
