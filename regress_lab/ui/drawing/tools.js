// Adds, moves and deletes the points of a drawing, and tells the server of each change.

const SLIP = 5; // pixels that a click or a tap may wander without becoming a drag
const histories = {}; // each drawing's latest and earlier points, which outlast a change of page

const asText = (points) => points.map(String).sort().join(" ");

function createTools(root, rules) {
  const [paper, status, shapes] = ["svg", "p", "select"].map((name) => root.querySelector(name));
  const { erase, undo, clear } = root.querySelector(".tools").children;
  const history = (histories[rules.name] ??= { latest: rules.points, earlier: [] });
  const { earlier } = history;
  // The browser's Back button may have brought older points. Undo then returns to the latest.
  if (asText(history.latest) !== asText(rules.points)) earlier.push(history.latest);
  const [low, high] = rules.axis;
  const finger = matchMedia("(pointer: coarse)").matches;
  const tools = { name: rules.name };
  let points = rules.points;
  let fitted = points; // as the server last drew them
  let unheard, press; // a change on its way to the server, and the pointer that is down

  const isErasing = () => erase.ariaPressed === "true";
  const hasCurve = () => points.length >= rules.fewest && points.some(([x]) => x !== points[0][0]);
  const share = (value) => (value - low) / (high - low);

  function advice() {
    const [click, lacking] = [finger ? "Tap" : "Click", rules.fewest - points.length];
    if (isErasing()) return `${click} a point to delete it. Press Erase again to draw.`;
    if (lacking > 0) return `A curve needs ${rules.fewest} points. ${click} the chart to add ${lacking} more.`;
    if (!hasCurve()) return "All the points have the same x, so there is no curve. Move one sideways.";
    return `${click} the chart to add a point. Drag a point to move it.`;
  }

  function show(refusal) {
    history.latest = points;
    // A touch ends if its circle is taken away, so circles are reused.
    while (paper.children.length > points.length) paper.lastChild.remove();
    points.forEach(([x, y], i) => {
      const circle = paper.children[i] ?? paper.appendChild(document.createElementNS(paper.namespaceURI, "circle"));
      circle.setAttribute("cx", `${100 * share(x)}%`);
      circle.setAttribute("cy", `${100 - 100 * share(y)}%`);
    });
    root.classList.toggle("curveless", !hasCurve());
    status.className = refusal || !hasCurve() ? "refusal" : "";
    status.textContent = refusal ?? advice();
    [undo.disabled, clear.disabled] = [!earlier.length, !points.length];
  }

  function send(before) {
    if (!hasCurve()) return;
    unheard = { points, before, at: Date.now() };
    tools.send(unheard);
  }

  function change(next, before = points) {
    points = next;
    if (!points.length) erase.ariaPressed = "false";
    if (asText(next) !== asText(before)) {
      earlier.push(before);
      send(before);
    }
    show();
  }

  function placeOf({ clientX, clientY }) {
    const box = paper.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height].map((part) => {
      const value = Math.min(Math.max(low + part * (high - low), 0), rules.side);
      return Math.round(value * rules.steps) / rules.steps;
    });
  }

  // The nearest, since the circles' rims overlap where points are close.
  function pointAt({ target, clientX, clientY }) {
    if (target === paper) return -1;
    const distances = [...paper.children].map((circle) => {
      const { x, y, width, height } = circle.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    });
    return distances.indexOf(Math.min(...distances));
  }

  function add(point) {
    if (points.length >= rules.most) show(`A drawing holds ${rules.most} points at most. Erase one to add another.`);
    else if (points.some((each) => `${each}` === `${point}`)) show();
    else change([...points, point]);
  }

  paper.onpointerdown = (event) => {
    if (!event.isPrimary) return;
    press = { event, index: pointAt(event), before: points, erases: isErasing() || event.button === 2 };
    paper.setPointerCapture(event.pointerId);
  };
  paper.onpointermove = (event) => {
    if (!press || !event.isPrimary) return;
    press.moved ||= Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > SLIP;
    if (!press.moved || press.index < 0 || press.erases) return;
    points = points.with(press.index, placeOf(event));
    show();
  };
  paper.onpointerup = (event) => {
    if (!press || !event.isPrimary) return;
    const { index, before, erases, moved } = press;
    press = undefined;
    if (erases) change(points.filter((_, i) => i !== index));
    else if (moved) change(points, before);
    else add(placeOf(event));
  };
  paper.onpointercancel = () => {
    points = press?.before ?? points;
    press = undefined;
    show();
  };
  paper.oncontextmenu = (event) => event.preventDefault();
  // A finger on a point drags it. Anywhere else, a swipe still scrolls the page.
  paper.addEventListener("touchstart", (event) => event.target !== paper && event.preventDefault(), { passive: false });

  erase.onclick = () => {
    erase.ariaPressed = `${!isErasing()}`;
    show();
  };
  undo.onclick = () => {
    const before = points;
    points = earlier.pop();
    send(before);
    show();
  };
  clear.onclick = () => change([]);
  shapes.replaceChildren(shapes[0], ...Object.keys(rules.shapes).map((label) => new Option(label)));
  shapes.onchange = () => {
    change(rules.shapes[shapes.value]);
    shapes.selectedIndex = 0;
  };

  // While the chart is being replaced, the paper stays where it was.
  tools.align = () => {
    const axes = document.querySelector(`.st-key-${tools.chart} .nsewdrag`)?.getBoundingClientRect();
    if (!axes?.width) return;
    const own = root.getBoundingClientRect();
    const box = { left: axes.left - own.left, top: axes.top - own.top, width: axes.width, height: axes.height };
    for (const [side, pixels] of Object.entries(box)) paper.style[side] = `${pixels}px`;
  };

  // The server's points count only once it has heard of every change made here.
  tools.follow = (data) => {
    const isNews = asText(data.points) !== asText(fitted);
    fitted = data.points;
    if (!unheard && isNews && !press) {
      earlier.push(points);
      points = fitted;
    }
    if (unheard?.at === data.heard) unheard = undefined;
    else if (unheard && !data.heard) send(unheard.before); // a new session has missed it
    show();
  };
  return tools;
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".drawing");
  if (root.tools?.name !== data.name) root.tools = createTools(root, data);
  const tools = Object.assign(root.tools, { chart: data.chart, send: (change) => setStateValue("change", change) });
  tools.follow(data);
  tools.align();
  const watcher = new MutationObserver(tools.align);
  watcher.observe(root.closest(".stMain"), { subtree: true, childList: true, attributeFilter: ["width", "x", "y"] });
  return () => watcher.disconnect();
}
