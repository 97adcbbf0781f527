import { button } from "../../base/controls.js";
import { counted, h, icon, refill, sentence } from "../../base/dom.js";
import { part } from "../../base/part.js";
import { table } from "../../base/table.js";

const ABOUT = "Once rows are added, this shows what rose and fell, and which of them fit nothing.";

export default part(({ el, send, follow }) => {
  const root = h("div.part.wave", { tabIndex: -1 });
  el.append(root);

  follow("state", ({ problem, example, name, rows, groups, changes, misfits, n_misfits: n, kept }) => {
    if (problem) return refill(root, h("p.problem.grow", sentence(problem)));
    const addExample = example && button("Add the example's next month", () => send("example"));
    if (!name) return refill(root, h("div.empty.grow", h("p", ABOUT), addExample));
    const texts = misfits.map((text) => h("li", { dir: "auto" }, text));
    const advice = groups ? "Sort them in Find " : "Look for new themes ";
    refill(root, [
      h("div.view", [
        h("h3", sentence(`What changed with “${name}” (${counted(rows, "row")})`)),
        changes ? table(changes, "What changed") : h("p.empty", "None of its rows has an answer."),
        kept && button("Recode the earlier rows…", () => send("recode"), { key: "recode" }),
      ]),
      h("div.view", [
        h("h3", `${counted(n, "new text")} ${n === 1 ? "fits" : "fit"} no ${groups ? "group" : "theme"}`),
        h("ul.list", { tabIndex: n ? 0 : -1, key: "misfits", label: "Texts that fit nothing" }, texts),
        n > 0 && button([advice, icon("next")], () => send("misfits"), { key: "see" }),
      ]),
    ]);
  });
});
