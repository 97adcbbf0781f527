import { h } from "./dom.js";
import { hiddenPart } from "./part.js";

export default hiddenPart(({ hear }) => {
  hear(({ name }, buffers) => {
    const href = URL.createObjectURL(new Blob(buffers, { type: "application/octet-stream" }));
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
});
