import { part } from "../base/part.js";

// "Run All Cells" leaves a notebook at its last cell.
export default part(({ el }) => {
  el.classList.add("samekind-lesson");
  const notebook = el.closest(".jp-Notebook");
  if (notebook?.querySelector(".jp-Cell:last-of-type.jp-mod-active")) notebook.querySelector(".jp-Cell")?.scrollIntoView();
});
