import { h } from "../base/dom.js";
import { onResize } from "../base/keys.js";
import { part } from "../base/part.js";

const LOST = "The connection to samekind is lost, so what you do now is not saved. Your earlier work is saved.";
const REMEDY = document.body.dataset.voila
  ? "Reload this page. If that fails, start “samekind app” again and open the address that it gives."
  : "Start the kernel again, and run the cells.";

export default part(({ el, signal, kernel }) => {
  const lost = h("div.part.lost", { role: "alert" });
  el.append(lost);

  // The status line is ipywidgets', which cannot give it a role.
  onResize(el, signal, () => {
    el.closest(".samekind-frame")?.querySelector(".samekind-footer > .samekind-status")?.setAttribute("role", "status");
  });

  let hasDied = false;
  function show() {
    hasDied ||= /restarting|dead/.test(kernel.status);
    lost.textContent = hasDied || kernel.connectionStatus !== "connected" ? `${LOST} ${REMEDY}` : "";
  }
  for (const change of kernel ? [kernel.connectionStatusChanged, kernel.statusChanged] : []) {
    change.connect(show);
    signal.addEventListener("abort", () => change.disconnect(show));
  }
});
