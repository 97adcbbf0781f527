import { button, check, countBox, primary, setOptions } from "../../base/controls.js";
import { bar, counted, h, icon, quiet, refill } from "../../base/dom.js";
import { takeFocus, withoutShortcuts } from "../../base/keys.js";
import { part } from "../../base/part.js";
import { table } from "../../base/table.js";

const ABOUT =
  "In an audit you code a random sample of respondents. Your codes correct the shares for the model's mistakes, and give each share a confidence interval. Do it last, and read each text in full.";

export default part(({ el, signal, send, follow }) => {
  const begin = () => size.reportValidity() && send("audit", { n: Number(size.value), wave: wave.value });
  const size = countBox({ defaultValue: "100", onenter: begin });
  const start = primary("", begin);
  const deliver = primary(["See the shares ", icon("next")], () => send("deliver"));
  const wave = h("select", { label: "Wave to audit" });
  const from = check("from", wave);
  const idle = bar(check("Respondents to check", size), from, start, deliver);
  const end = button("End the audit", () => send("audit", { n: 0 }));
  const goOn = primary("Continue the audit", () => send("card"));
  const [title, about, going] = [h("h3"), quiet(ABOUT), bar(goOn, end)];
  const root = h("div.part.view", { tabIndex: -1 });
  el.append(withoutShortcuts(root));

  follow("state", ({ checked = 0, left = 0, accuracy, waves = [] }) => {
    const done = `${counted(checked, "respondent")} checked${left ? `, ${counted(left, "text")} left` : ""}`;
    setOptions(wave, waves);
    from.hidden = waves.length < 3;
    start.textContent = checked ? "Audit more" : "Begin the audit";
    start.classList.toggle("samekind-primary", !checked);
    deliver.hidden = !checked;
    title.textContent = checked || left ? done : "No audit yet";
    refill(root, title, about, left ? going : idle, accuracy && table(accuracy, "Accuracy by theme"));
  });
  takeFocus(root, signal);
});
