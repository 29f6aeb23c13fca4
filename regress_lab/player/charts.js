// Moves the traces of a Plotly chart to one of its frames.

const MOST_RINGS = 100;
const framesOnShow = new WeakMap();
let internalsWork = true;

// The weight function, stretched to the neighbourhood, and a ring on each point under it.
function neighbourhood({ trace, centre, reach, profile, points, log, factor }, at) {
  const [[middle], [half]] = [centre(at), reach(at)];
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

function ringsAt({ trace, x, y, size }, at) {
  const [xs, ys] = [x(at), y(at)];
  const sizes = size(at).filter(Boolean);
  const place = (row) => sizes.map((_, i) => row[Math.min(i, row.length - 1)]);
  return { [trace]: { x: place(xs), y: place(ys), size: sizes } };
}

// Plotly's public calls lay the whole figure out again for each frame, which is most of a frame's
// time. This runs Plotly's own calculation and drawing for the one trace.
function replot(plot, index, { size, ...arrays }) {
  const full = plot._fullData[index];
  for (const trace of [plot.data[index], full]) {
    Object.assign(trace, arrays);
    if (size) trace.marker.size = size;
  }
  if (full.visible !== true) return; // empty, or hidden from the legend
  if (full.type === "scatter") full._length = Math.min(full.x.length, full.y.length);
  const points = full._module.calc(plot, full);
  points[0] = { t: {}, ...points[0], trace: full };
  plot.calcdata[index] = points;
  const subplot = plot._fullLayout._plots[full.xaxis + full.yaxis];
  const layer = subplot.plot.select(`.${full.type}layer`);
  full._module.plot(plot, subplot, [points], layer, { duration: 0 });
}

function restyle(plot, changes) {
  const names = { x: "x", y: "y", z: "z", size: "marker.size", customdata: "customdata" };
  const column = (name) => Object.values(changes).map((arrays) => arrays[name]);
  const update = Object.entries(names).map(([name, attribute]) => [attribute, column(name)]);
  window.Plotly.restyle(plot, Object.fromEntries(update), Object.keys(changes).map(Number));
}

function moveChart(plot, motion, at) {
  const shown = framesOnShow.get(plot.data) ?? new WeakMap(); // a redraw replaces plot.data
  framesOnShow.set(plot.data, shown);
  const isNew = (part, frame) => shown.get(part) !== frame && shown.set(part, frame);
  const changes = {};
  for (const move of motion.moves) {
    const { trace, attribute, table, columns } = move;
    const row = table(at);
    if (!isNew(move, row)) continue;
    const line = (_, i) => row.slice(i * columns, (i + 1) * columns);
    changes[trace] ??= {};
    changes[trace][attribute] = columns ? Array.from({ length: row.length / columns }, line) : row;
  }
  if (isNew(motion, at.join())) {
    if (motion.neighbourhood) Object.assign(changes, neighbourhood(motion.neighbourhood, at));
    if (motion.rings) Object.assign(changes, ringsAt(motion.rings, at));
  }
  if (!Object.keys(changes).length) return;
  for (const arrays of Object.values(changes)) {
    // Plotly drops a trace that has no points.
    if (arrays.x?.length === 0) Object.assign(arrays, { x: [NaN], y: [NaN] });
  }
  try {
    if (internalsWork) return Object.keys(changes).forEach((i) => replot(plot, i, changes[i]));
  } catch (error) {
    internalsWork = false;
    console.warn("The charts now redraw through Plotly's slower, public calls.", error);
  }
  restyle(plot, changes);
}

function isZoomed({ _fullLayout: { xaxis, yaxis } }) {
  return [xaxis, yaxis].some((axis) => `${axis.range}` !== `${[axis._rangeInitial0, axis._rangeInitial1]}`);
}

// The query position nearest to a click, or undefined for a click outside the axes.
function pickedQuery(plot, { pick, moves }, knob, event) {
  const { xaxis, yaxis } = plot._fullLayout;
  const box = plot.getBoundingClientRect();
  const x = event.clientX - box.left - xaxis._offset;
  const y = event.clientY - box.top - yaxis._offset;
  if (x < 0 || y < 0 || x > xaxis._length || y > yaxis._length) return undefined;
  const [xs, ys] = moves.filter((move) => move.trace === pick.trace).map((move) => move.table);
  return nearest(pick.count, (i) =>
    Math.hypot(xaxis.c2p(xs([knob, i])[0]) - x, pick.by_x ? 0 : yaxis.c2p(ys([knob, i])[0]) - y),
  );
}
