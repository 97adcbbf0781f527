import { h } from "./dom.js";
import { onResize } from "./keys.js";
import { part } from "./part.js";

async function load(model) {
  const library = await model.widget_manager.get_model(model.get("library"));
  // Parsing it stalls the page, so the other widgets load first.
  await new Promise((resume) => setTimeout(resume, 300));
  await import(URL.createObjectURL(new Blob([library.get("source")], { type: "text/javascript" })));
  return window.Plotly;
}

export default part(({ model, el, signal, send, follow }) => {
  const plot = h("div");
  el.append(plot);
  let drawing = Promise.resolve();
  let Plotly;
  let [isDue, isDrawn, width] = [false, false, 0];

  async function draw() {
    window.samekindPlotly ??= load(model);
    Plotly = await window.samekindPlotly;
    isDue = false;
    const { data, layout, config } = structuredClone(model.get("spec"));
    if (!data) return;
    if (!el.offsetWidth) return awaitRoom();
    if (model.get("hover").length) data[0].hovertext = model.get("hover");
    // A constant uirevision keeps the zoom and the tool that the user chose.
    const own = { width: el.offsetWidth, uirevision: 1 };
    const graph = await Plotly.react(plot, data, { ...layout, ...own }, { ...config, responsive: false });
    if (!isDrawn) graph.on("plotly_click", ({ points: [{ x, y }] }) => send("click", { spot: [x, y] }));
    isDrawn = true;
  }

  // Figures that arrive while one is being drawn are skipped, but for the last.
  function request() {
    if (!isDue) drawing = drawing.then(draw).catch(console.error);
    isDue = true;
  }

  const resizing = onResize(el, signal, () => {
    if (el.offsetWidth !== width) request();
    width = el.offsetWidth;
  });
  // On a stalled page, a figure can be hidden and shown again before the observer looks.
  function awaitRoom() {
    width = 0;
    resizing.unobserve(el);
    resizing.observe(el);
  }

  follow("spec", request);
  signal.addEventListener("abort", () => Plotly?.purge(plot));
});
