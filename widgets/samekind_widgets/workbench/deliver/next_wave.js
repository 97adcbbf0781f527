import { button, link } from "../../base/controls.js";
import { counted, h, icon, quiet, refill, sentence } from "../../base/dom.js";
import { part } from "../../base/part.js";
import { paper } from "./paper.js";

const ABOUT = "After you add a wave, this shows what rose and fell, and which new responses fit no theme.";

export default part(({ el, send, follow }) => {
  const [root, figures, page] = [h("div.part.two-views.wave", { tabIndex: -1 }), h("div.view"), paper()];
  el.append(root);

  follow("state", ({ problem, example, name, html, one_wave, groups, misfits, n_misfits: n, kept }) => {
    if (problem) return refill(root, h("p.problem.grow", sentence(problem)));
    const addExample = example && button("Add the example's next wave", () => send("example"));
    if (!name) return refill(root, h("div.empty.grow", h("p", ABOUT), addExample));
    const texts = misfits.map((text) => h("li", { dir: "auto" }, text));
    const advice = groups ? "Sort them in Find " : "Look for new themes ";
    const nothing = one_wave ? "Choose all waves to compare them." : "No two waves have respondents to compare.";
    refill(figures, [
      page.show(html, "What changed") ? page.region : h("p.empty.grow", nothing),
      kept &&
        h(
          "p",
          link("Recode the earlier waves…", () => send("recode"), { key: "recode" }),
        ),
    ]);
    refill(root, [
      figures,
      h("div.view", [
        h("h3", `${counted(n, "new text")} ${n === 1 ? "fits" : "fit"} no ${groups ? "group" : "theme"}`),
        quiet(sentence(`In “${name}”.`)),
        h("ul.list", { tabIndex: n ? 0 : -1, key: "misfits", label: "Texts that fit nothing" }, texts),
        n > 0 && button([advice, icon("next")], () => send("misfits"), { key: "see" }),
      ]),
    ]);
  });
});
