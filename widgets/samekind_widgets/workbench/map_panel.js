const PALE = "#9a9a9a";
const ASKED = "#e8112d";
// From this zoom on, the finer names are written.
const FINER_FROM = 2;
const MAX_ZOOM = 60;
// More points than this are drawn as squares, which is several times faster.
const MANY = 12_000;
const NAME_CHARACTERS = 28;
const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const typed = (Type, view) => new Type(view?.buffer ? view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength) : 0);

function render({ model, el }) {
  const send = (action, fields) => model.send({ action, ...fields });
  // The view: its zoom, and how far it is shifted from the middle, in pixels.
  let [zoom, shiftX, shiftY] = [1, 0, 0];
  let [xs, ys, names, toData] = [[], [], [], null];
  let [drag, hovered, isDue] = [null, -1, false];

  const canvas = h("canvas", { tabIndex: 0, role: "img", label: "A map of the texts. The arrow keys move it; plus and minus zoom." });
  const tip = h("div", { className: "samekind-map-tip", hidden: true });
  const waiting = h("p", { className: "samekind-map-waiting samekind-quiet" }, "The map and the groups come once all texts are read.");
  const key = h("div", { className: "samekind-map-key samekind-quiet" });
  const by = h("select", { label: "Colour by", onchange: () => send("colour", { by: by.value }) });
  const toggle = (text, title, pressed) => h("button", {
    className: "samekind-ghost", title, ariaPressed: pressed,
    onclick({ currentTarget: own }) {
      own.ariaPressed = `${own.ariaPressed !== "true"}`;
      redraw();
    },
  }, text);
  const naming = toggle("Names", "Write the names on the map", "true");
  const lassoing = toggle("Lasso", "Draw round texts to list them. So does Shift and drag.", "false");
  const layouts = () => {
    const method = model.get("marks").method === "UMAP" ? "t-SNE" : "UMAP";
    return [
      ["Draw each group's texts together", () => send("lay_out", { learnt: true })],
      [`Lay the map out with ${method}`, () => send("lay_out", { method })],
    ];
  };
  el.append(
    h("div", { className: "samekind-part samekind-map" },
      h("div", { className: "samekind-bar" },
        by, naming, lassoing, h("span", { className: "samekind-grow" }),
        iconButton("minus", "Zoom out", () => zoomBy(1 / 1.6)),
        iconButton("plus", "Zoom in", () => zoomBy(1.6)),
        iconButton("fit", "Show the whole map", () => zoomBy(0)),
        menuButton("More for the map", layouts)),
      h("div", { className: "samekind-map-canvas" }, waiting, canvas, tip),
      key),
  );

  function zoomBy(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
    const next = Math.min(MAX_ZOOM, Math.max(1, zoom * factor));
    const [fromX, fromY] = [x - canvas.clientWidth / 2, y - canvas.clientHeight / 2];
    [shiftX, shiftY] = next === 1 ? [0, 0] : [fromX + ((shiftX - fromX) * next) / zoom, fromY + ((shiftY - fromY) * next) / zoom];
    zoom = next;
    pan(0, 0);
  }

  function pan(across, down) {
    const within = (shift, side) => Math.max((-zoom * side) / 2, Math.min((zoom * side) / 2, shift));
    [shiftX, shiftY] = [within(shiftX + across, canvas.clientWidth), within(shiftY + down, canvas.clientHeight)];
    names = [];
    hover(-1);
    redraw();
  }

  function project(points, width, height) {
    const axes = [0, 1].map((axis) => points.filter((_, i) => i % 2 === axis));
    const [[lowX, highX], [lowY, highY]] = axes.map((all) => [Math.min, Math.max].map((pick) => all.reduce((a, b) => pick(a, b))));
    const scaleY = (zoom * (height - 44)) / (highY - lowY || 1);
    // A wide panel stretches the map a little, and leaves its sides to the names.
    const scaleX = (zoom * Math.min(width - 44, Math.max(width - 300, 1.1 * height))) / (highX - lowX || 1);
    const [x0, y0] = [width / 2 + shiftX - (scaleX * (lowX + highX)) / 2, height / 2 + shiftY + (scaleY * (lowY + highY)) / 2];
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
    const radius = Math.min(5, Math.max(1.1, (0.16 * Math.sqrt(zoom * width * height)) / Math.sqrt(codes.length)) + 0.4);
    const isSeen = (i) => xs[i] > -radius && xs[i] < width + radius && ys[i] > -radius && ys[i] < height + radius;
    const [seen, lit] = [[...xs.keys()].filter(isSeen), [...typed(Int32Array, marks.lit)].filter(isSeen)];
    const colourOf = (i) => colouring.colours[codes[i]] ?? PALE;

    function dots(which, size, alpha) {
      pen.globalAlpha = alpha;
      for (const members of Map.groupBy(which, (i) => codes[i]).values()) {
        pen.fillStyle = colourOf(members[0]);
        for (const i of members) {
          pen.beginPath();
          if (which.length > MANY) pen.fillRect(xs[i] - size, ys[i] - size, 2 * size, 2 * size);
          else pen.arc(xs[i], ys[i], size, 0, 7), pen.fill();
        }
      }
      pen.globalAlpha = 1;
    }
    dots(seen, radius, marks.lit?.byteLength ? 0.16 : 0.8);
    dots(lit, radius + 0.8, 1);

    const asked = (marks.asked ?? []).map((i) => [xs[i], ys[i]]);
    const discs = [...seen.map((i) => [xs[i], ys[i], radius + 1]), ...asked.map((spot) => [...spot, 12])];
    const [from, to] = asked;
    for (let t = 0; to && t < 1; t += 0.002) discs.push([from[0] + t * (to[0] - from[0]), from[1] + t * (to[1] - from[1]), 2]);
    const isNamed = colouring.named && naming.ariaPressed === "true" && !drag?.hasPanned;
    names = isNamed ? writeNames(pen, colouring, seen, discs, colourOf) : [];

    Object.assign(pen, { strokeStyle: ASKED, lineWidth: 1.5 });
    stroke(pen, asked);
    pen.lineWidth = 2.5;
    for (const spot of asked) pen.stroke(ring(...spot));
    Object.assign(pen, { strokeStyle: getComputedStyle(canvas).color, lineWidth: 1 });
    pen.setLineDash([4, 3]);
    if (drag?.outline) stroke(pen, [...drag.outline, drag.outline[0]]);
    // What is where, for programs that drive the page.
    canvas.drawn = { xs, ys, radius, names, asked, lit, final: marks.final };
  }

  function stroke(pen, spots) {
    pen.beginPath();
    for (const spot of spots) pen.lineTo(...spot);
    pen.stroke();
  }

  function ring(x, y) {
    const path = new Path2D();
    path.arc(x, y, 8, 0, 7);
    return path;
  }

  function writeNames(pen, colouring, seen, discs, colourOf) {
    const { color, fontFamily } = getComputedStyle(canvas);
    Object.assign(pen, { font: `12px ${fontFamily}`, textBaseline: "middle", textAlign: "left" });
    const levels = [colouring, ...(zoom >= FINER_FROM && colouring.finer ? [colouring.finer] : [])];
    const codes = levels.map((level) => typed(Int32Array, level.codes));
    // A text goes by its finer name if it has one.
    const levelOf = (i) => codes.findLastIndex((own) => own[i] >= 0);
    const sets = Map.groupBy(seen.filter((i) => levelOf(i) >= 0), (i) => 2 * codes[levelOf(i)][i] + levelOf(i));
    const wanted = [...sets.values()].sort((a, b) => b.length - a.length).slice(0, 80).map((members) => {
      const point = middleOf(members, xs, ys);
      const level = levelOf(point);
      const letters = [...levels[level].names[codes[level][point]]];
      const text = letters.length > NAME_CHARACTERS ? `${letters.slice(0, NAME_CHARACTERS - 1).join("")}…` : letters.join("");
      const was = names.find((name) => name.text === text);
      return { text, point, finer: level > 0, x: xs[point], y: ys[point], width: pen.measureText(text).width + 8, was };
    });
    const placed = placeNames(wanted, discs, canvas.clientWidth, canvas.clientHeight);
    // A name's line to its texts runs behind the points and the other names.
    Object.assign(pen, { globalCompositeOperation: "destination-over", globalAlpha: 0.6, lineWidth: 1 });
    for (const { point, x, y, left, right, top, bottom } of placed) {
      pen.strokeStyle = colourOf(point);
      stroke(pen, [[x, y], [Math.min(right, Math.max(left, x)), Math.min(bottom - 2, Math.max(top + 2, y))]]);
    }
    Object.assign(pen, { globalCompositeOperation: "source-over", globalAlpha: 1 });
    for (const { text, point, left, width, top } of placed) {
      pen.clearRect(left, top, width, NAME_HEIGHT);
      pen.fillStyle = colourOf(point);
      pen.fillRect(left, top + 2, 3, NAME_HEIGHT - 4);
      pen.fillStyle = color;
      pen.fillText(text, left + 6, top + NAME_HEIGHT / 2 + 0.5);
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

  const nameAt = (x, y) => names.find(({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom);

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
    tip.replaceChildren(code < 0 ? "" : h("b", {}, dot(colours[code]), h("bdi", {}, all[code])), h("div", { dir: "auto" }, text));
    tip.hidden = false;
    tip.style.left = `${Math.max(0, Math.min(xs[point] + 12, canvas.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${ys[point] > canvas.clientHeight / 2 ? ys[point] - 12 - tip.offsetHeight : ys[point] + 12}px`;
  }

  canvas.onpointerdown = ({ offsetX: x, offsetY: y, shiftKey, pointerId, button }) => {
    if (button) return;
    canvas.setPointerCapture(pointerId);
    const isLasso = !lassoing.hidden && (shiftKey || lassoing.ariaPressed === "true");
    drag = { x, y, length: 0, outline: isLasso ? [[x, y]] : null };
  };
  canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
    if (!drag) {
      hover(nameAt(x, y) ? -1 : pointAt(x, y));
      canvas.style.cursor = hovered >= 0 || nameAt(x, y) ? "pointer" : lassoing.ariaPressed === "true" ? "crosshair" : "grab";
      return;
    }
    drag.length += Math.hypot(x - drag.x, y - drag.y);
    if (drag.outline) drag.outline.push([x, y]), hover(-1), redraw();
    else if ((drag.hasPanned = drag.length > 4)) pan(x - drag.x, y - drag.y);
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
  // The wheel scrolls the page past the map, unless she has clicked in it or holds Ctrl.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && document.activeElement !== canvas) return;
    event.preventDefault();
    zoomBy(Math.exp(-Math.max(-100, Math.min(100, event.deltaY)) / 300), event.offsetX, event.offsetY);
  }, { passive: false });
  function onKey(event) {
    if (event.target !== canvas || event.ctrlKey || event.metaKey) return;
    if (PANS[event.key]) pan(...PANS[event.key].map((way) => 60 * way));
    else if (/^[-+=]$/.test(event.key)) zoomBy(event.key === "-" ? 1 / 1.6 : 1.6);
    else return;
    event.preventDefault();
  }
  // On the window, where the card's keys are heard too and go no further.
  window.addEventListener("keydown", onKey, true);

  function showColouring() {
    const { offered = [], chosen, named = true, names: all = [], colours } = model.get("colouring");
    setOptions(by, offered.map((name) => [name, `Colour: ${name}`]), chosen);
    by.hidden = !offered.length;
    naming.hidden = !named;
    key.replaceChildren(...(named ? [] : all).map((name, i) => h("span", { title: name }, dot(colours[i]), h("bdi", {}, name))));
    redraw();
  }

  // The page's theme is an attribute of its body, and its style sheet comes a moment later.
  const [resizing, theming] = [new ResizeObserver(() => pan(0, 0)), new MutationObserver(() => setTimeout(redraw, 500))];
  resizing.observe(canvas);
  theming.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  model.on("msg:custom", showTip);
  const ends = [
    following(model, "points", () => zoomBy(0)),
    following(model, "colouring", showColouring),
    following(model, "marks", () => ((lassoing.hidden = !model.get("marks").lasso), redraw())),
  ];
  return () => {
    ends.forEach((end) => end());
    resizing.disconnect();
    theming.disconnect();
    model.off("msg:custom", showTip);
    window.removeEventListener("keydown", onKey, true);
  };
}

export default { render };
