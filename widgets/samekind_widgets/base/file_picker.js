const PIECE = 2 ** 20;

function render({ model, el }) {
  let heard = null;
  let cancelled = false;
  const input = h("input", { type: "file", hidden: true, onchange: () => upload(input.files[0]) });
  const button = h("button", { onclick: () => (heard ? (cancelled = true) : input.click()) }, "Upload…");
  el.append(h("div", { className: "samekind-part", style: { margin: "2px" } }, button, input));

  async function upload(file) {
    cancelled = !file;
    for (let start = 0; !cancelled && (start === 0 || start < file.size); start += PIECE) {
      button.textContent = `Cancel (${Math.round((100 * start) / Math.max(file.size, 1))}%)`;
      const piece = await file.slice(start, start + PIECE).arrayBuffer();
      const reply = new Promise((resolve) => (heard = resolve));
      model.send({ action: "piece", name: file.name, start, size: file.size }, undefined, [piece]);
      if (!(await reply).go_on) break;
    }
    [heard, input.value, button.textContent] = [null, "", "Upload…"];
  }

  const onReply = (message) => heard?.(message);
  model.on("msg:custom", onReply);
  return () => model.off("msg:custom", onReply);
}

export default { render };
