function render({ model, el }) {
  const { input, press, end } = uploader(model, (share) => {
    button.textContent = share === null ? "Upload…" : `Cancel (${Math.round(100 * share)}%)`;
  });
  const button = h("button", { onclick: press }, "Upload…");
  el.append(h("div", { className: "samekind-part", style: { margin: "2px" } }, button, input));
  return end;
}

export default { render };
