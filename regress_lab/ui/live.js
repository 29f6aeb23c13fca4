// Shows precomputed frames while a slider is dragged: Streamlit reports a slider only on release.
// Nothing is fitted here. The shape of `data` is built in live.py.

const MOST_RINGS = 100;

// Several mounts can move one chart, so they share one loop.
const stage = (window.regressLabStage ??= { mounts: new Map(), shown: new WeakMap() });

function unpack({ shape, offset, scale, bytes }) {
  const values = new Float32Array(Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0)).buffer);
  const [knobs, queries, length] = shape;
  return (knob, query) => {
    const start = ((knobs > 1 ? knob : 0) * queries + (queries > 1 ? query : 0)) * length;
    return Array.from(values.subarray(start, start + length), (v) => offset + scale * v);
  };
}

function nearest(count, distance) {
  let best = 0;
  for (let i = 1; i < count; i++) if (distance(i) < distance(best) || isNaN(distance(best))) best = i;
  return best;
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
  const weight = (x) => profile[Math.round((((x - middle) / half || 0) + 1) * last / 2)];
  const inside = points.filter(([x]) => Math.abs(x - middle) <= half * 1.0001);
  const rings = inside.filter((_, i) => i % Math.ceil(inside.length / MOST_RINGS) === 0);
  const edge = profile.map((_, i) => onAxis(middle + half * (2 * i / last - 1)));
  return {
    [trace]: { x: edge },
    [trace + 1]: {
      x: rings.map(([x]) => onAxis(x)),
      y: rings.map(([, y]) => y),
      "marker.size": rings.map(([x]) => 14 * Math.sqrt(weight(x))),
    },
  };
}

function draw() {
  stage.waiting = false;
  const plots = new Map();
  for (const mount of stage.mounts.values()) {
    const at = [position(mount.knob), position(mount.query)];
    for (const [key, chart] of Object.entries(mount.charts)) {
      const plot = plotOf(key);
      // A new figure arrives before its frames, and the old ones would move the wrong traces.
      if (plot?.data?.map((trace) => trace.name).join() !== chart.traces) continue;
      if (plot._fullLayout) plots.set(plot, [...(plots.get(plot) ?? []), [chart, ...at]]);
    }
  }
  for (const [plot, layers] of plots) {
    // plot.data is replaced when Streamlit redraws the chart, as on a change of theme.
    const state = [plot.data, ...layers.flat()];
    const before = stage.shown.get(plot);
    if (before && state.every((part, i) => part === before[i])) continue;
    stage.shown.set(plot, state);
    const changes = {};
    for (const [chart, knob, query] of layers) {
      for (const { trace, attribute, table, columns } of chart.moves) {
        const row = table(knob, query);
        const grid = (_, i) => row.slice(i * columns, (i + 1) * columns);
        (changes[trace] ??= {})[attribute] = columns
          ? Array.from({ length: row.length / columns }, grid)
          : row;
      }
      if (chart.neighbourhood) Object.assign(changes, neighbourhood(chart.neighbourhood, knob, query));
    }
    // Only scatter traces can be updated without a redraw.
    const redraw = layers.some(([chart]) => chart.moves.some((move) => move.columns));
    window.Plotly.animate(
      plot,
      { data: Object.values(changes), traces: Object.keys(changes).map(Number) },
      { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw } },
    ).catch(() => {}); // a newer frame interrupted this one
  }
}

function drawSoon() {
  if (!stage.waiting) requestAnimationFrame(draw);
  stage.waiting = true;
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

export default function ({ data, key, setTriggerValue }) {
  const mount = JSON.parse(data, (_, part) => (part?.bytes === undefined ? part : unpack(part)));
  stage.mounts.set(key, mount);
  const observer = new MutationObserver(drawSoon);
  observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-valuetext"] });
  const onClick = (event) => {
    const query = picked(event);
    if (query !== undefined) setTriggerValue("pick", query);
  };
  stage.release?.[key]?.();
  if (mount.clicks) document.addEventListener("click", onClick);
  const release = () => {
    observer.disconnect();
    document.removeEventListener("click", onClick);
    if (stage.mounts.get(key) === mount) stage.mounts.delete(key);
  };
  // Streamlit calls this function again for new data without running the last clean-up.
  (stage.release ??= {})[key] = release;
  drawSoon();
  return release;
}
