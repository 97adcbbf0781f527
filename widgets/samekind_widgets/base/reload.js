import { part } from "./part.js";

const WIDGET = "application/vnd.jupyter.widget-view+json";
// Longer than the two seconds for which an output waits for its widget.
const CHECK_MS = 2500;

// An output's error replaces its content, even a view that was drawn while the output still waited.
async function redrawIfEmpty(manager, output) {
  const id = output.data[WIDGET]?.model_id;
  if (!manager.has_model(id)) return;
  const views = await Promise.all(Object.values((await manager.get_model(id)).views));
  if (!views.some((view) => view.el.parentNode)) output.setData({ data: output.data });
}

// After a reload, an output polls for its widget. If restoring the widgets keeps the page busy
// past that deadline, it shows "model not found" although the widget is now there.
function redrawFailedOutputs(manager) {
  const hasFailed = (node) => node.textContent === "Error displaying widget: model not found";
  if (![...document.querySelectorAll(".jp-OutputArea-output.jupyter-widgets")].some(hasFailed)) return;
  for (const { outputs } of manager.context?.model.cells ?? []) {
    for (let i = 0; i < (outputs?.length ?? 0); i++) redrawIfEmpty(manager, outputs.get(i));
  }
}

// This runs even if the part's own output has failed.
function initialize({ model, signal }) {
  const checking = setInterval(() => redrawFailedOutputs(model.widget_manager), CHECK_MS);
  signal.addEventListener("abort", () => clearInterval(checking));
}

/** Like `part`, for one that is always there. It also mends the notebook's outputs after a reload.
 * @type {typeof part} */
export const mainPart = (start) => ({ ...part(start), initialize });
