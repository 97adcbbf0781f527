import { button, check, checkbox, countBox, primary } from "../../base/controls.js";
import { bar, bdi, counted, fill, h, muted, quiet, refill } from "../../base/dom.js";
import { part } from "../../base/part.js";

export default part(({ el, send, follow }) => {
  const ask = () => budget.reportValidity() && send("answer", { budget: Number(budget.value) });
  const suggest = (text, subgroups) => button(text, () => send("suggest", { subgroups }));
  const budget = countBox({ defaultValue: "100", onenter: ask });
  const [trust, names] = [h("div.trust"), h("div")];
  const answering = h("section", h("h3", "Let it answer"), [
    quiet("It is checked on your own answers first. A run is one step to undo."),
    bar(check(budget, "questions"), button("Let it answer", ask)),
    trust,
  ]);
  const naming = h("section", h("h3", "Names"), [
    quiet("Suggestions only. Nothing changes but what you tick, and your own names stay."),
    bar(suggest("Suggest names", false), suggest("Name the sub-groups", true)),
    names,
  ]);
  el.append(h("div.part.jobs", { tabIndex: -1 }, answering, naming));

  follow("records", (records) => fill(trust, ...records.map((record) => h("p", record))));
  follow("suggested", ({ subgroups, rows = [] }) => {
    const ticks = rows.map(() => checkbox({ checked: !subgroups, onchange: showCount }));
    const ticked = () => rows.filter((_, i) => ticks[i].checked).map(({ name, suggested }) => [name, suggested]);
    const use = primary("", () => send("use", { names: Object.fromEntries(ticked()), subgroups }));
    function showCount() {
      const n = ticked().length;
      use.disabled = !n;
      use.textContent = subgroups ? `Make ${counted(n, "group")} of them` : `Use ${counted(n, "name")}`;
    }
    const item = ({ name, suggested, description }, i) => {
      const caption = h("span", h("b", bdi(suggested)), " ", muted("for “", bdi(name), "”"));
      return h("div.jobs-item", check(ticks[i], caption), description && quiet({ dir: "auto" }, description));
    };
    showCount();
    refill(names, rows.map(item), rows.length && use);
  });
});
