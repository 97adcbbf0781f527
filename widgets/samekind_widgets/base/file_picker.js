import { h } from "./dom.js";
import { part } from "./part.js";
import { uploader } from "./upload.js";

export default part((view) => {
  const choose = h("button", "Upload…");
  view.el.append(h("div.part", { style: { margin: "2px" } }, choose, uploader(view, choose).input));
});
