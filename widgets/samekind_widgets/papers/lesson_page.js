import { mainPart } from "../base/reload.js";

// "Run All Cells" leaves a notebook at its last cell.
function returnToTop(notebook) {
  const cells = [...notebook.querySelectorAll(".jp-Cell")];
  if (cells.at(-1).matches(".jp-mod-active")) notebook.querySelector(".jp-WindowedPanel-outer")?.scrollTo(0, 0);
}

export default mainPart(({ el, signal }) => {
  el.classList.add("samekind-lesson");
  // The element is drawn before it is put in the notebook.
  const waiting = setInterval(() => {
    const notebook = el.closest(".jp-Notebook");
    if (notebook || signal.aborted) clearInterval(waiting);
    if (notebook) returnToTop(notebook);
  }, 200);
});
