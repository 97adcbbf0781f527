// The controls that begin a language model's jobs, in Find and in Code.

import { button, countBox } from "../base/controls.js";
import { bar, commas, h, quiet } from "../base/dom.js";

/** @param {View} view */
export function jobControls({ model, send, follow }) {
  // It is off while any job runs.
  function starter(text, onclick) {
    const made = button(text, onclick);
    follow("busy", (busy) => {
      made.disabled = busy;
    });
    return made;
  }

  // A field, whose value is kept under `name`, and the button that sends it.
  function withField(action, name, box, text, unit) {
    const go = starter(text, () => box.reportValidity() && send(action, { [name]: unit ? +box.value : box.value }));
    box.defaultValue = model.get("settings")[name];
    box.addEventListener("input", () => send("fill", { [name]: box.value }));
    box.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && go.click());
    return bar(box, unit && h("span", unit), go);
  }

  // The same for a number of requests, with the tokens that they will take.
  function withCount(action, name, label, text, unit) {
    const [box, estimate] = [countBox({ label }), quiet()];
    const made = withField(action, name, box, text, unit);
    function show() {
      const { each = 0, most = {} } = model.get("tokens");
      const n = Number((each * Math.min(Number(box.value), most[name] ?? Infinity)).toPrecision(2));
      estimate.textContent = n > 0 ? `That will take about ${commas(n)} tokens.` : "";
    }
    box.addEventListener("input", show);
    follow("tokens", show);
    return h("div", made, estimate);
  }

  return { starter, withField, withCount };
}
