import { button, check, countBox, primary } from "../../base/controls.js";
import { bar, counted, h, icon, quiet, refill } from "../../base/dom.js";
import { takeFocus, withoutShortcuts } from "../../base/keys.js";
import { part } from "../../base/part.js";
import { table } from "../../base/table.js";

const ABOUT =
  "An audit puts rows that are drawn at random on the card. Your codes for them correct the shares for the model's mistakes, and give each an interval. Do it last, and read each text in full.";

export default part(({ el, signal, send, follow }) => {
  const begin = () => size.reportValidity() && send("audit", { n: Number(size.value) });
  const size = countBox({ defaultValue: "100", onenter: begin });
  const start = primary("", begin);
  const deliver = primary(["See the shares ", icon("next")], () => send("deliver"));
  const idle = bar(check("Rows to check", size), start, deliver);
  const end = button("End the audit", () => send("audit", { n: 0 }));
  const goOn = primary("Go on with the audit", () => send("card"));
  const [title, about, going] = [h("h3"), quiet(ABOUT), bar(goOn, end)];
  const root = h("div.part.view", { tabIndex: -1 });
  el.append(withoutShortcuts(root));

  follow("state", ({ checked = 0, left = 0, accuracy }) => {
    const done = `${counted(checked, "row")} checked${left ? `, ${left} left` : ""}`;
    start.textContent = checked ? "Audit more" : "Begin the audit";
    start.classList.toggle("samekind-primary", !checked);
    deliver.hidden = !checked;
    title.textContent = checked || left ? done : "No audit yet";
    refill(root, title, about, left ? going : idle, accuracy && table(accuracy, "Accuracy by theme"));
  });
  takeFocus(root, signal);
});
