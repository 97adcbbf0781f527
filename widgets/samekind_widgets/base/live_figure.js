async function load(model) {
  const library = await model.widget_manager.get_model(model.get("library"));
  // Parsing it stalls the page, so the other widgets load first.
  await new Promise((resume) => setTimeout(resume, 300));
  await import(URL.createObjectURL(new Blob([library.get("source")], { type: "text/javascript" })));
  return window.Plotly;
}

function render({ model, el }) {
  const plot = h("div");
  el.append(plot);
  let drawing = Promise.resolve();
  let Plotly;
  let [isDue, isDrawn] = [false, false];

  async function draw() {
    Plotly ??= await (window.samekindPlotly ??= load(model));
    isDue = false;
    const { data, layout, config, interactive, lasso } = structuredClone(model.get("spec"));
    if (!data) return;
    if (!el.offsetWidth) return awaitRoom();
    if (model.get("hover").length) data[0].hovertext = model.get("hover");
    // A constant uirevision keeps the zoom and the tool that the person chose.
    const own = { width: el.offsetWidth, uirevision: 1, ...(lasso && { dragmode: "lasso" }) };
    await Plotly.react(plot, data, { ...layout, ...own }, { ...config, responsive: false });
    if (interactive && !isDrawn) listen();
    isDrawn = true;
  }

  // Figures that arrive while one is being drawn are skipped, but for the last.
  function request() {
    if (!isDue) drawing = drawing.then(draw).catch(console.error);
    isDue = true;
  }

  function listen() {
    plot.on("plotly_click", ({ points: [{ x, y }] }) => model.send({ action: "click", spot: [x, y] }));
    plot.on("plotly_selected", (event) => {
      const { x, y } = event?.lassoPoints ?? {};
      if (!x) return;
      model.send({ action: "lasso", outline: x.map((across, i) => [across, y[i]]) });
      // From here on, the figure itself lights up what was chosen.
      drawing = drawing.then(() => Plotly.update(plot, { selectedpoints: null }, { selections: [] }));
    });
  }

  let width = 0;
  const resizing = new ResizeObserver(() => {
    if (el.offsetWidth !== width) request();
    width = el.offsetWidth;
  });
  resizing.observe(el);
  // On a stalled page, a figure can be hidden and shown again before the observer looks.
  function awaitRoom() {
    width = 0;
    resizing.unobserve(el);
    resizing.observe(el);
  }

  const unfollow = following(model, "spec", request);
  return () => {
    unfollow();
    resizing.disconnect();
    Plotly?.purge(plot);
  };
}

export default { render };
