// Shows precomputed frames while a slider is dragged: Streamlit reports a slider only on release.
// Nothing is fitted here. The shape of `data` is built in live.py.

const MOST_RINGS = 100;

// Several mounts can move one chart, so they share one stage.
const stage = (window.regressLabStage ??= { mounts: new Map(), shown: new WeakMap() });

// A packed table becomes a function from the sliders' positions to one row. While the row stays
// the same, so does the array that is returned.
function unpack({ shape, offset, scale, bytes }) {
  const values = new Float32Array(Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0)).buffer);
  const [knobs, queries, length] = shape;
  let last, row;
  return (knob, query) => {
    const start = ((knobs > 1 ? knob : 0) * queries + (queries > 1 ? query : 0)) * length;
    if (start !== last) {
      row = Array.from(values.subarray(start, start + length), (v) => offset + scale * v);
    }
    last = start;
    return row;
  };
}

function nearest(count, distance) {
  const distances = Array.from({ length: count }, (_, i) => distance(i));
  return Math.max(distances.indexOf(Math.min(...distances.filter(Number.isFinite))), 0);
}

function position(slider) {
  const input = slider && document.querySelector(`.st-key-${slider.key} input[type=range]`);
  if (!input) return 0;
  const value = Number(input.value);
  const { values } = slider;
  return values ? nearest(values.length, (i) => Math.abs(values[i] - value)) : value;
}

const plotOf = (key) => document.querySelector(`.st-key-${key} .js-plotly-plot`);

// The weight function, stretched to the neighbourhood, and a ring on each point under it.
function neighbourhood({ trace, centre, reach, profile, points, log, factor }, knob, query) {
  const [middle] = centre(knob, query);
  const [half] = reach(knob, query);
  const onAxis = (x) => (log ? Math.exp(x) : x * factor);
  const last = profile.length - 1;
  const weight = (x) => profile[Math.round(((((x - middle) / half || 0) + 1) * last) / 2)];
  const inside = points.filter(([x]) => Math.abs(x - middle) <= half * 1.0001);
  // Once some points go without a ring, fewer rings say as much, and draw faster.
  const every = inside.length > MOST_RINGS ? Math.ceil((3 * inside.length) / MOST_RINGS) : 1;
  const rings = inside.filter((_, i) => i % every === 0);
  return {
    [trace]: { x: profile.map((_, i) => onAxis(middle + half * ((2 * i) / last - 1))) },
    [trace + 1]: {
      x: rings.map(([x]) => onAxis(x)),
      y: rings.map(([, y]) => y),
      size: rings.map(([x]) => 14 * Math.sqrt(weight(x))),
    },
  };
}

// Plotly.animate lays the whole figure out again for each frame, which is most of a frame's
// time. This runs Plotly's own calculation and drawing for the one trace.
function replot(plot, index, { size, ...arrays }) {
  const full = plot._fullData[index];
  for (const trace of [plot.data[index], full]) {
    Object.assign(trace, arrays);
    if (size) trace.marker.size = size;
  }
  if (full.visible !== true) return; // hidden from the legend
  if (full.type === "scatter") full._length = Math.min(full.x.length, full.y.length);
  const points = full._module.calc(plot, full);
  points[0] = { t: {}, ...points[0], trace: full };
  plot.calcdata[index] = points;
  const subplot = plot._fullLayout._plots[full.xaxis + full.yaxis];
  const layer = subplot.plot.select(`.${full.type}layer`);
  full._module.plot(plot, subplot, [points], layer, { duration: 0 });
}

function show(plot, chart, knob, query) {
  const shown = stage.shown.get(plot.data) ?? new WeakMap(); // a redraw replaces plot.data
  stage.shown.set(plot.data, shown);
  const isNew = (part, frame) => shown.get(part) !== frame && shown.set(part, frame);
  const changes = {};
  for (const move of chart.moves) {
    const { trace, attribute, table, columns } = move;
    const row = table(knob, query);
    if (!isNew(move, row)) continue;
    const line = (_, i) => row.slice(i * columns, (i + 1) * columns);
    changes[trace] ??= {};
    changes[trace][attribute] = columns ? Array.from({ length: row.length / columns }, line) : row;
  }
  if (chart.neighbourhood && isNew(chart.neighbourhood, `${knob} ${query}`)) {
    Object.assign(changes, neighbourhood(chart.neighbourhood, knob, query));
  }
  for (const [trace, arrays] of Object.entries(changes)) replot(plot, trace, arrays);
}

function draw() {
  for (const mount of stage.mounts.values()) {
    for (const [key, chart] of Object.entries(mount.charts)) {
      const plot = plotOf(key);
      // A new figure arrives before its frames, and the old ones would move the wrong traces.
      if (plot?.data?.map((trace) => trace.name).join() !== chart.traces) continue;
      if (!plot.querySelector(".trace")) continue;
      show(plot, chart, position(mount.knob), position(mount.query));
    }
  }
}

// The query position nearest to a click, or undefined for a click elsewhere.
function picked(event) {
  for (const mount of stage.mounts.values()) {
    for (const [key, { pick, moves }] of Object.entries(mount.charts)) {
      const plot = plotOf(key);
      if (!pick || !plot?.contains(event.target) || event.target.closest(".modebar")) continue;
      const { xaxis, yaxis } = plot._fullLayout;
      const box = plot.getBoundingClientRect();
      const x = event.clientX - box.left - xaxis._offset;
      const y = event.clientY - box.top - yaxis._offset;
      if (x < 0 || y < 0 || x > xaxis._length || y > yaxis._length) continue;
      const [xs, ys] = moves.filter((move) => move.trace === pick.trace).map((move) => move.table);
      const knob = position(mount.knob);
      return nearest(pick.count, (i) =>
        Math.hypot(xaxis.c2p(xs(knob, i)[0]) - x, pick.by_x ? 0 : yaxis.c2p(ys(knob, i)[0]) - y),
      );
    }
  }
}

if (!stage.observer) {
  // A thumb that moves changes its aria-valuetext; a chart that is drawn adds elements.
  stage.observer = new MutationObserver(draw);
  const watched = { subtree: true, childList: true, attributeFilter: ["aria-valuetext"] };
  stage.observer.observe(document.body, watched);
  document.addEventListener("click", (event) => {
    const query = picked(event);
    if (query !== undefined) stage.mounts.forEach((mount) => mount.onPick?.(query));
  });
}

export default function ({ data, key, setTriggerValue }) {
  const mount = JSON.parse(data, (_, part) => (part?.bytes === undefined ? part : unpack(part)));
  if (mount.clicks) mount.onPick = (query) => setTriggerValue("pick", query);
  stage.mounts.set(key, mount);
  draw();
  return () => stage.mounts.get(key) === mount && stage.mounts.delete(key);
}
