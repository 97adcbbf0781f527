import { iconButton } from "../base/controls.js";
import { fill, h } from "../base/dom.js";
import { focus, isShown, onShow } from "../base/keys.js";
import { part } from "../base/part.js";

export default part(({ el, signal, send, follow }) => {
  const title = h("h2.grow");
  const shut = iconButton("close", "Close", () => send("shut"));
  el.append(h("div.part.bar", title, shut));

  // The focus comes into the drawer as it opens, and goes back to where it was as it closes,
  // unless the user has already moved it elsewhere.
  let opener = "";
  function enter() {
    opener = document.activeElement.getAttribute("data-key") ?? "";
    focus(shut);
  }
  onShow(el, signal, enter, () => {
    if (isShown(document.activeElement)) return;
    const frame = el.closest(".samekind-workbench");
    focus(frame?.querySelector(`[data-key="${CSS.escape(opener)}"]`) ?? frame);
  });
  follow("title", (text) => fill(title, text));
});
