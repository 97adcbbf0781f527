function render({ model, el }) {
  const send = (action, fields) => () => model.send({ action, ...fields });
  const bar = h("div", { className: "samekind-header-bar" });
  el.append(h("div", { className: "samekind-part samekind-header" }, bar));

  function show() {
    const { name, about, steps, step, undo, redo, history, leave } = model.get("state");
    refill(bar, [
      h("div", { className: "samekind-header-side" },
        leave && iconButton("back", "All studies", send("leave")),
        h("div", { className: "samekind-grow" },
          h("h2", { className: "samekind-cut", title: name }, h("bdi", {}, name)),
          h("div", { className: "samekind-quiet samekind-cut", title: about }, about))),
      h("nav", { label: "Steps" }, ...steps.map((own, i) =>
        h("button", { key: own, label: own, ariaCurrent: own === step ? "step" : null, onclick: send("turn", { step: own }) },
          h("span", {}, `${i + 1}`), own))),
      h("div", { className: "samekind-header-side" },
        iconButton("undo", "Undo", send("undo"), { disabled: !undo, title: "Undo (Ctrl+Z)" }),
        iconButton("redo", "Redo", send("redo"), { disabled: !redo, title: "Redo (Ctrl+Shift+Z)" }),
        h("button", { className: "samekind-ghost", key: "history", ariaExpanded: `${history}`, onclick: send("history") },
          icon("history"), " History")),
    ]);
  }

  function onKey(event) {
    if (event.target.closest("dialog")) return;
    if (event.key === "Escape" && !event.defaultPrevented) send("dismiss")();
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.closest(TYPED_IN)) return;
    event.preventDefault();
    if (!event.repeat) send(event.shiftKey ? "redo" : "undo")();
  }

  // The frame is ipywidgets', and is known only once this part is in the page.
  const listening = new AbortController();
  const attached = new ResizeObserver(() => {
    const frame = el.closest(".samekind-workbench");
    if (!frame) return;
    attached.disconnect();
    withoutShortcuts(frame).tabIndex = -1;
    frame.addEventListener("keydown", onKey, { signal: listening.signal });
  });
  attached.observe(el);

  const unfollow = following(model, "state", show);
  return () => {
    unfollow();
    listening.abort();
    attached.disconnect();
  };
}

export default { render };
