function render({ model, el }) {
  const title = h("h2", { className: "samekind-grow" });
  const shut = iconButton("close", "Close", () => model.send({ action: "shut" }));
  el.append(h("div", { className: "samekind-part samekind-bar" }, title, shut));

  // The focus comes into the drawer as it opens, and goes back to where it was as it shuts.
  let opener = null;
  const showing = new ResizeObserver(() => {
    if (el.offsetParent && opener === null) {
      opener = document.activeElement.dataset.key ?? "";
      shut.focus({ preventScroll: true });
    } else if (!el.offsetParent && opener !== null) {
      const frame = el.closest(".samekind-workbench");
      (frame?.querySelector(`[data-key="${CSS.escape(opener)}"]`) ?? frame)?.focus({ preventScroll: true });
      opener = null;
    }
  });
  showing.observe(el);
  const unfollow = following(model, "title", () => (title.textContent = model.get("title")));
  return () => {
    unfollow();
    showing.disconnect();
  };
}

export default { render };
