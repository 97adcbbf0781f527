import { check, checkbox, primary } from "../../base/controls.js";
import { bar, bdi, counted, fill, h, muted, quiet, refill } from "../../base/dom.js";
import { part } from "../../base/part.js";
import { jobControls } from "../model_jobs.js";

export default part((view) => {
  const { el, send, follow } = view;
  const { starter, withCount } = jobControls(view);
  const suggest = (text, subgroups) => starter(text, () => send("suggest", { subgroups }));
  const [trust, names] = [h("div.trust"), h("div")];
  const answering = h("section", h("h3", "Let it answer"), [
    quiet("It is checked on your own answers first. Your card comes back when it has finished."),
    withCount("answer", "budget", "Questions for it to answer", "Let it answer", "questions"),
    trust,
  ]);
  const naming = h("section", h("h3", "Names"), [
    quiet("Suggestions only. Only what you tick is changed, and your own names stay."),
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
