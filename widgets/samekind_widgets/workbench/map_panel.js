import { ghost, iconButton, menuButton, select, setOptions } from "../base/controls.js";
import { bar, bdi, cut, dot, fill, h } from "../base/dom.js";
import { onResize } from "../base/keys.js";
import { part } from "../base/part.js";
import { middleOf, NAME_HEIGHT, placeNames } from "./map_names.js";

const PALE = "#9a9a9a";
const ASKED = "#e8112d";
// From this zoom on, the finer names are written.
const FINER_FROM = 2;
const MAX_ZOOM = 60;
// More points than this are drawn as squares, which is several times faster.
const MANY = 12_000;
const NAME_CHARACTERS = 27;
const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const typed = (Type, view) => new Type(view?.buffer?.slice(view.byteOffset, view.byteOffset + view.byteLength) ?? 0);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const isOn = (toggle) => toggle.ariaPressed === "true";

function stroke(pen, spots) {
  pen.beginPath();
  for (const [x, y] of spots) pen.lineTo(x, y);
  pen.stroke();
}

function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 7);
  return pen;
}

export default part(({ model, el, signal, send, follow, hear }) => {
  // The view: its zoom, and how far it is shifted from the middle, in pixels.
  let [zoom, shiftX, shiftY] = [1, 0, 0];
  let [xs, ys, names, toData] = [[], [], [], null];
  let [drag, hovered, isDue] = [null, -1, false];

  const label = "A map of the texts. The arrow keys move it; plus and minus zoom.";
  const canvas = h("canvas", { tabIndex: 0, role: "img", label });
  const [tip, key] = [h("div.map-tip.raised", { hidden: true }), h("div.map-key.quiet")];
  const waiting = h("p.map-waiting.quiet", "The map and the groups appear once all texts are read.");
  const by = select((value) => send("colour", { by: value }), { label: "Colour by" });
  function toggle({ target }) {
    target.ariaPressed = `${!isOn(target)}`;
    redraw();
  }
  const naming = ghost("Names", toggle, { title: "Show the names on the map", ariaPressed: "true" });
  const title = "Draw around texts to list them, or hold Shift and drag.";
  const lassoing = ghost("Lasso", toggle, { title, ariaPressed: "false" });
  const layouts = () => {
    const method = model.get("marks").method === "UMAP" ? "t-SNE" : "UMAP";
    return [
      ["Pull each group's texts together", () => send("lay_out", { learnt: true })],
      [`Redraw the map with ${method}`, () => send("lay_out", { method })],
    ];
  };
  const tools = bar(by, naming, lassoing, h("span.grow"), [
    iconButton("minus", "Zoom out", () => zoomBy(1 / 1.6)),
    iconButton("plus", "Zoom in", () => zoomBy(1.6)),
    iconButton("fit", "Show the whole map", () => zoomBy(0)),
    menuButton("More for the map", layouts),
  ]);
  el.append(h("div.part.map", tools, h("div.map-canvas", waiting, canvas, tip), key));

  function zoomBy(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
    const next = clamp(zoom * factor, 1, MAX_ZOOM);
    const keeping = (shift, from) => (next === 1 ? 0 : from + ((shift - from) * next) / zoom);
    [shiftX, shiftY] = [keeping(shiftX, x - canvas.clientWidth / 2), keeping(shiftY, y - canvas.clientHeight / 2)];
    zoom = next;
    pan(0, 0);
  }

  function pan(across, down) {
    const within = (shift, side) => clamp(shift, (-zoom * side) / 2, (zoom * side) / 2);
    [shiftX, shiftY] = [within(shiftX + across, canvas.clientWidth), within(shiftY + down, canvas.clientHeight)];
    names = [];
    hover(-1);
    redraw();
  }

  function project(points, width, height) {
    const axes = [0, 1].map((axis) => points.filter((_, i) => i % 2 === axis));
    const range = (all) => [Math.min, Math.max].map((pick) => all.reduce((a, b) => pick(a, b)));
    const [[lowX, highX], [lowY, highY]] = axes.map(range);
    const scaleY = (zoom * (height - 44)) / (highY - lowY || 1);
    // A wide panel stretches the map a little, and leaves its sides to the names.
    const scaleX = (zoom * Math.min(width - 44, Math.max(width - 300, 1.1 * height))) / (highX - lowX || 1);
    const x0 = width / 2 + shiftX - (scaleX * (lowX + highX)) / 2;
    const y0 = height / 2 + shiftY + (scaleY * (lowY + highY)) / 2;
    [xs, ys] = [axes[0].map((x) => x0 + scaleX * x), axes[1].map((y) => y0 - scaleY * y)];
    toData = ([x, y]) => [(x - x0) / scaleX, (y0 - y) / scaleY];
  }

  function redraw() {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }

  function draw() {
    isDue = false;
    const [colouring, marks] = [model.get("colouring"), model.get("marks")];
    const [points, codes] = [typed(Float32Array, model.get("points")), typed(Int32Array, colouring.codes)];
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width || !codes.length || 2 * codes.length !== points.length) return;
    waiting.hidden = true;
    project(points, width, height);
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const radius = clamp(0.16 * Math.sqrt((zoom * width * height) / codes.length) + 0.4, 1.5, 5);
    const isSeen = (i) => xs[i] > -radius && xs[i] < width + radius && ys[i] > -radius && ys[i] < height + radius;
    const [seen, lit] = [[...xs.keys()].filter(isSeen), [...typed(Int32Array, marks.lit)].filter(isSeen)];
    const colourOf = (i) => colouring.colours[codes[i]] ?? PALE;

    function dots(which, size, alpha) {
      pen.globalAlpha = alpha;
      for (const members of Map.groupBy(which, (i) => codes[i]).values()) {
        pen.fillStyle = colourOf(members[0]);
        for (const i of members)
          if (which.length > MANY) pen.fillRect(xs[i] - size, ys[i] - size, 2 * size, 2 * size);
          else circle(pen, xs[i], ys[i], size).fill();
      }
      pen.globalAlpha = 1;
    }
    dots(seen, radius, marks.lit?.byteLength ? 0.16 : 0.8);
    dots(lit, radius + 0.8, 1);

    const asked = (marks.asked ?? []).map((i) => [xs[i], ys[i]]);
    const discs = [...seen.map((i) => [xs[i], ys[i], radius + 1]), ...asked.map((spot) => [...spot, 12])];
    const [from, to] = asked;
    for (let t = 0; to && t < 1; t += 0.002)
      discs.push([from[0] + t * (to[0] - from[0]), from[1] + t * (to[1] - from[1]), 2]);
    const isNamed = colouring.named && isOn(naming) && !drag?.hasPanned;
    names = isNamed ? writeNames(pen, colouring, seen, discs, colourOf) : [];

    Object.assign(pen, { strokeStyle: ASKED, lineWidth: 1.5 });
    stroke(pen, asked);
    pen.lineWidth = 2.5;
    for (const [x, y] of asked) circle(pen, x, y, 8).stroke();
    Object.assign(pen, { strokeStyle: getComputedStyle(canvas).color, lineWidth: 1 });
    pen.setLineDash([4, 3]);
    if (drag?.outline) stroke(pen, [...drag.outline, drag.outline[0]]);
    // What is where, for programs that drive the page.
    Object.assign(canvas, { drawn: { xs, ys, radius, names, asked, lit, final: marks.final } });
  }

  function writeNames(pen, colouring, seen, discs, colourOf) {
    const { color, fontFamily } = getComputedStyle(canvas);
    Object.assign(pen, { font: `12px ${fontFamily}`, textBaseline: "middle", textAlign: "left" });
    const levels = [colouring, ...(zoom >= FINER_FROM && colouring.finer ? [colouring.finer] : [])];
    const codes = levels.map((level) => typed(Int32Array, level.codes));
    // A text uses its finer name if it has one.
    const levelOf = (i) => codes.findLastIndex((own) => own[i] >= 0);
    const named = seen.filter((i) => levelOf(i) >= 0);
    const sets = [...Map.groupBy(named, (i) => 2 * codes[levelOf(i)][i] + levelOf(i)).values()];
    sets.sort((a, b) => b.length - a.length);
    const wanted = sets.slice(0, 80).map((members) => {
      const point = middleOf(members, xs, ys);
      const level = levelOf(point);
      const text = cut(levels[level].names[codes[level][point]], NAME_CHARACTERS);
      const was = names.find((name) => name.text === text);
      return { text, point, finer: level > 0, x: xs[point], y: ys[point], width: pen.measureText(text).width + 8, was };
    });
    const placed = placeNames(wanted, discs, canvas.clientWidth, canvas.clientHeight);
    // A name's line to its texts runs behind the points and the other names.
    Object.assign(pen, { globalCompositeOperation: "destination-over", globalAlpha: 0.6, lineWidth: 1 });
    for (const { point, x, y, left, right, top, bottom } of placed) {
      pen.strokeStyle = colourOf(point);
      const nearest = [clamp(x, left, right), clamp(y, top + 2, bottom - 2)];
      stroke(pen, [[x, y], nearest]);
    }
    Object.assign(pen, { globalCompositeOperation: "source-over", globalAlpha: 1 });
    for (const { text, point, left, width, top } of placed) {
      pen.clearRect(left, top, width, NAME_HEIGHT);
      pen.fillStyle = colourOf(point);
      pen.fillRect(left, top + 2, 3, NAME_HEIGHT - 4);
      pen.fillStyle = color;
      // Isolated, so that a name from right to left has its “…” at its own end.
      pen.fillText(`\u2068${text}\u2069`, left + 6, top + NAME_HEIGHT / 2 + 0.5);
    }
    return placed;
  }

  function pointAt(x, y) {
    let [best, least] = [-1, 10];
    xs.forEach((own, i) => {
      const away = Math.hypot(own - x, ys[i] - y);
      if (away < least) [best, least] = [i, away];
    });
    return best;
  }

  const nameAt = (x, y) => names.find((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);

  function hover(point) {
    if (point === hovered) return;
    hovered = point;
    if (point < 0) tip.hidden = true;
    else send("hover", { point });
  }

  function showTip({ point, text }) {
    if (point !== hovered) return;
    const { codes, names: all, colours } = model.get("colouring");
    const code = typed(Int32Array, codes)[point];
    fill(tip, code >= 0 && h("b", dot(colours[code]), bdi(all[code])), h("div", { dir: "auto" }, text));
    tip.hidden = false;
    tip.style.left = `${clamp(xs[point] + 12, 0, canvas.clientWidth - tip.offsetWidth)}px`;
    tip.style.top = `${ys[point] > canvas.clientHeight / 2 ? ys[point] - 12 - tip.offsetHeight : ys[point] + 12}px`;
  }

  canvas.onpointerdown = ({ offsetX: x, offsetY: y, shiftKey, pointerId, button }) => {
    if (button) return;
    canvas.setPointerCapture(pointerId);
    const isLasso = !lassoing.hidden && (shiftKey || isOn(lassoing));
    drag = { x, y, length: 0, outline: isLasso ? [[x, y]] : null };
  };
  canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
    if (!drag) {
      hover(nameAt(x, y) ? -1 : pointAt(x, y));
      canvas.style.cursor = hovered >= 0 || nameAt(x, y) ? "pointer" : isOn(lassoing) ? "crosshair" : "grab";
      return;
    }
    drag.length += Math.hypot(x - drag.x, y - drag.y);
    drag.outline?.push([x, y]);
    drag.hasPanned = !drag.outline && drag.length > 4;
    if (drag.hasPanned) pan(x - drag.x, y - drag.y);
    hover(-1);
    redraw();
    Object.assign(drag, { x, y });
  };
  canvas.onpointerup = ({ offsetX: x, offsetY: y }) => {
    if (!drag) return;
    const [{ length, outline }, name, point] = [drag, nameAt(x, y), pointAt(x, y)];
    drag = null;
    if (length > 4) outline && send("lasso", { outline: outline.map(toData) });
    else if (name) send("name", { point: name.point, finer: name.finer });
    else if (point >= 0) send("click", { point });
    redraw();
  };
  canvas.onpointerleave = () => hover(-1);
  // The wheel scrolls the page past the map, unless the user has clicked in it or holds Ctrl.
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && document.activeElement !== canvas) return;
    event.preventDefault();
    zoomBy(Math.exp(-clamp(event.deltaY, -100, 100) / 300), event.offsetX, event.offsetY);
  };
  function onKey(event) {
    if (event.target !== canvas || event.ctrlKey || event.metaKey) return;
    if (PANS[event.key]) pan(60 * PANS[event.key][0], 60 * PANS[event.key][1]);
    else if (/^[-+=]$/.test(event.key)) zoomBy(event.key === "-" ? 1 / 1.6 : 1.6);
    else return;
    event.preventDefault();
  }
  // On the window, where the card's keys are heard too and go no further.
  window.addEventListener("keydown", onKey, { capture: true, signal });

  // The page's theme is an attribute of its body, and its style sheet comes a moment later.
  const theming = new MutationObserver(() => setTimeout(redraw, 500));
  theming.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  signal.addEventListener("abort", () => theming.disconnect());
  onResize(canvas, signal, () => pan(0, 0));
  hear(showTip);
  follow("points", () => zoomBy(0));
  follow("colouring", ({ offered = [], chosen, named = true, names: all = [], colours }) => {
    const options = offered.map((name) => [name, `Colour: ${name}`]);
    setOptions(by, options, chosen);
    by.hidden = !offered.length;
    naming.hidden = !named;
    fill(key, !named && all.map((name, i) => h("span.cut", { title: name }, dot(colours[i]), bdi(name))));
    redraw();
  });
  follow("marks", ({ lasso }) => {
    lassoing.hidden = !lasso;
    redraw();
  });
});
