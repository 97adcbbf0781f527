import { h } from "./dom.js";

const PIECE = 2 ** 20;

/**
 * Send files to an `Upload` in pieces. The button opens the browser's file chooser. During an upload
 * it shows the progress, and cancels.
 * @param {View} view
 * @param {HTMLButtonElement} button
 */
export function uploader({ send, hear }, button) {
  let [reply, cancelled] = [null, false];
  const caption = button.textContent;
  const input = h("input", { type: "file", hidden: true, onchange: () => upload(input.files[0]) });
  hear((message) => reply?.resolve(message));
  button.onclick = () => {
    if (reply) cancelled = true;
    else input.click();
  };

  async function upload(file) {
    if (reply) return;
    cancelled = !file;
    try {
      for (let start = 0; !cancelled && (start === 0 || start < file.size); start += PIECE) {
        button.textContent = `Cancel (${Math.round((100 * start) / Math.max(file.size, 1))}%)`;
        reply = Promise.withResolvers();
        const piece = await file.slice(start, start + PIECE).arrayBuffer();
        send("piece", { name: file.name, start, size: file.size }, [piece]);
        if (!(await reply.promise).go_on) break;
      }
    } catch {
      send("unreadable", { name: file.name });
    }
    [reply, input.value, button.textContent] = [null, "", caption];
  }

  return { input, upload };
}

// Call `take` with a file that is dropped on `element`, and mark `zone` while one is dragged over it.
// The events go no further: the browser would open the file in this page's place, and JupyterLab upload it.
export function onDrop(element, take, zone) {
  function onDrag(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    zone?.classList.toggle("samekind-over", /enter|over/.test(event.type));
    if (event.type === "drop") take(event.dataTransfer.files[0]);
  }
  for (const name of ["dragenter", "dragover", "dragleave", "drop"]) element.addEventListener(name, onDrag);
}
