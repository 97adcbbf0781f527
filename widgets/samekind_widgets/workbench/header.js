import { button, ghost, iconButton } from "../base/controls.js";
import { bdi, h, icon, refill } from "../base/dom.js";
import { onResize, TYPED_IN, withoutShortcuts } from "../base/keys.js";
import { mainPart } from "../base/reload.js";

export default mainPart(({ el, signal, send, follow }) => {
  const bar = h("div.header-bar");
  el.append(h("div.part.header", bar));

  follow("state", ({ name, about, steps, step: current, undo, redo, history, leave }) => {
    const tab = (step, i) => {
      const properties = { key: step, label: step, ariaCurrent: step === current ? "step" : null };
      return button([h("span", i + 1), step], () => send("turn", { step }), properties);
    };
    refill(bar, [
      h("div.header-side", [
        leave && iconButton("back", "All studies", () => send("leave")),
        h("div.grow", h("h2.cut", { title: name }, bdi(name)), h("div.quiet.cut", { title: about }, about)),
      ]),
      h("nav", { label: "Steps" }, steps.map(tab)),
      h("div.header-side", [
        iconButton("undo", "Undo", () => send("undo"), { disabled: !undo, title: "Undo (Ctrl+Z)" }),
        iconButton("redo", "Redo", () => send("redo"), { disabled: !redo, title: "Redo (Ctrl+Shift+Z)" }),
        ghost([icon("history"), " History"], () => send("history"), {
          key: "history",
          title: "History (Alt+H)",
          ariaExpanded: `${history}`,
        }),
      ]),
    ]);
  });

  function onKey(event) {
    if (event.target.closest("dialog")) return;
    if (event.key === "Escape" && !event.defaultPrevented) send("dismiss");
    // By its place on the keyboard, since on a Mac that key then types another character.
    if (event.altKey && !event.ctrlKey && event.code === "KeyH") {
      event.preventDefault();
      send("history");
    }
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.closest(TYPED_IN)) return;
    event.preventDefault();
    if (!event.repeat) send(event.shiftKey ? "redo" : "undo");
  }

  // The frame is ipywidgets', and is known only once this part is in the page.
  onResize(el, signal, () => {
    const frame = el.closest(".samekind-workbench");
    if (!frame) return;
    withoutShortcuts(frame).tabIndex = -1;
    frame.addEventListener("keydown", onKey, { signal });
  });
});
