const PIECE = 2 ** 20;

// Send files to an `Upload` in pieces. `show(share)` is told how far one is, and null at its end.
function uploader(model, show) {
  let [heard, cancelled] = [null, false];
  const onReply = (message) => heard?.(message);
  model.on("msg:custom", onReply);
  const input = h("input", { type: "file", hidden: true, onchange: () => upload(input.files[0]) });

  async function upload(file) {
    if (heard) return;
    cancelled = !file;
    try {
      for (let start = 0; !cancelled && (start === 0 || start < file.size); start += PIECE) {
        show(start / Math.max(file.size, 1));
        const reply = new Promise((resolve) => (heard = resolve));
        const piece = await file.slice(start, start + PIECE).arrayBuffer();
        model.send({ action: "piece", name: file.name, start, size: file.size }, undefined, [piece]);
        if (!(await reply).go_on) break;
      }
    } catch {
      model.send({ action: "unreadable", name: file.name });
    }
    [heard, input.value] = [null, ""];
    show(null);
  }

  return {
    input,
    upload,
    // For a button that opens the browser's chooser or, during an upload, cancels it.
    press: () => (heard ? (cancelled = true) : input.click()),
    end: () => model.off("msg:custom", onReply),
  };
}

