const LOST = "The connection to samekind is lost, so what you do now is not saved. All earlier steps are. "
  + (document.body.dataset.voila
    ? "Reload this page. If that fails, start “samekind app” again and open the address that it gives."
    : "Start the kernel again, and run the cells.");

function render({ model, el }) {
  const lost = h("div", { className: "samekind-part samekind-lost", role: "alert" });
  el.append(lost);

  // The status line is ipywidgets', which cannot give it a role.
  const attached = new ResizeObserver(() =>
    el.closest(".samekind-frame")?.querySelector(".samekind-footer > .samekind-status")?.setAttribute("role", "status"));
  attached.observe(el);

  const kernel = model.widget_manager.kernel;
  let hasDied = false;
  function show() {
    hasDied ||= /restarting|dead/.test(kernel.status);
    lost.textContent = hasDied || kernel.connectionStatus !== "connected" ? LOST : "";
  }
  const signals = kernel ? [kernel.connectionStatusChanged, kernel.statusChanged] : [];
  signals.forEach((signal) => signal.connect(show));
  return () => {
    attached.disconnect();
    signals.forEach((signal) => signal.disconnect(show));
  };
}

export default { render };
