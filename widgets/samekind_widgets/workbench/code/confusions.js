import { button, link } from "../../base/controls.js";
import { counted, h, quiet, refillList, tally, themeName } from "../../base/dom.js";
import { part } from "../../base/part.js";

const ABOUT =
  "Themes that the model takes for each other. Click one to review its doubtful texts, or merge the two. Descriptions that tell them apart help too.";

export default part(({ el, send, follow }) => {
  const list = h("ul.list", { label: "Confused themes" });
  el.append(h("div.part.view", { tabIndex: -1 }, quiet(ABOUT), list));

  function item({ theme, other, texts }) {
    const review = (own) => {
      const properties = { class: "cut", key: `${own} of ${theme} ${other}`, title: `Review ${own}` };
      return link(themeName(own), () => send("review", { theme: own, order: "doubtful" }), properties);
    };
    const merge = () => send("merge", { themes: [theme, other] });
    return h("li.code-item.bar", [
      h("div.grow.code-pair", review(theme), review(other)),
      tally(counted(texts, "text")),
      button("Merge…", merge, { key: `merge ${theme} ${other}`, label: `Merge ${theme} and ${other}` }),
    ]);
  }

  follow("state", ({ pairs }) => refillList(list, pairs?.map(item), "No two themes are taken for each other so far."));
});
