import { button } from "../base/controls.js";
import { h, refill } from "../base/dom.js";
import { part } from "../base/part.js";

export default part(({ model, el, send, follow }) => {
  const bar = h("div.part.tabs", { role: "group", label: "Views" });
  el.append(bar);
  function show() {
    const tab = (name) =>
      button(name, () => send("choose", { name }), {
        key: `view ${name}`,
        ariaCurrent: name === model.get("chosen") ? "true" : null,
      });
    refill(bar, model.get("names").map(tab));
  }
  follow("names", show);
  follow("chosen", show);
});
