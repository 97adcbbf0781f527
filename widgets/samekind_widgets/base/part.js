// Connects a part's script to its Python widget.

const OURS = ".samekind-part, .samekind-row, .samekind-workbench";

// A double click is one action, on every button of ours, ipywidgets' included. The second click
// is dropped even where it lands on a control that the first one brought up.
function dropSecondClick(event) {
  if (event.detail < 2 || !event.target.closest?.("button, summary, [type=checkbox]")?.closest(OURS)) return;
  event.stopImmediatePropagation();
  event.preventDefault();
}

// Within a cell, JupyterLab cancels a field's line breaks, its Enter in a form and its undo.
const keepInput = (event) => event.target.closest?.(OURS) && event.stopPropagation();

window.addEventListener("click", dropSecondClick, true);
window.addEventListener("beforeinput", keepInput, true);

/** @param {(view: View) => void} start */
async function connect(start, { model: own, el, signal }) {
  // The traits and messages come through a plain widget. `Part` in part.py says why.
  const model = await own.widget_manager.get_model(own.get("channel"));
  if (signal.aborted) return;

  function listen(name, act) {
    model.on(name, act);
    signal.addEventListener("abort", () => model.off(name, act));
  }
  function follow(trait, show) {
    listen(`change:${trait}`, () => show(model.get(trait)));
    show(model.get(trait));
  }
  const send = (action, fields, buffers) => model.send({ action, ...fields }, undefined, buffers);
  const hear = (act) => listen("msg:custom", act);

  follow("classes", (names) => el?.classList.add(...names));
  start({ model, el, signal, kernel: model.widget_manager.kernel, send, hear, follow });
}

/** Return a script's default export, which calls `start` for each view. @param {(view: View) => void} start */
export const part = (start) => ({ render: (context) => connect(start, context) });

/** Like `part`, but `start` is called once for the page and has no `el`. @param {(view: View) => void} start */
export const hiddenPart = (start) => ({ initialize: (context) => connect(start, context) });
