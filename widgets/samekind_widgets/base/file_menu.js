import { ghost, menuOf } from "./controls.js";
import { bdi, fill, h } from "./dom.js";
import { focus, withoutShortcuts } from "./keys.js";
import { part } from "./part.js";

export default part(({ el, send, follow }) => {
  const opener = h("button.cut", { style: { "max-width": "240px" } });
  const menu = menuOf(opener);
  const item = (label) => ghost(bdi(label), () => choose(label));
  el.append(withoutShortcuts(h("div.part", { style: { margin: "2px" } }, opener, menu)));

  function choose(label) {
    if (!label.includes("/")) menu.hidePopover();
    send("choose", { label });
  }

  follow("title", (title) => fill(opener, title));
  follow("labels", (labels) => {
    fill(menu, labels.map(item));
    if (menu.matches(":popover-open")) focus(menu.firstChild);
  });
});
