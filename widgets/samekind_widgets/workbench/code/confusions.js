import { button, link } from "../../base/controls.js";
import { counted, h, quiet, refillList, tally, themeName } from "../../base/dom.js";
import { part } from "../../base/part.js";

const ABOUT =
  "Themes that the model confuses, that overlap, or that are very small. Click one to review its doubtful texts. Clearer descriptions also help.";

export default part(({ el, send, follow }) => {
  const list = h("ul.list", { label: "Confused themes" });
  el.append(h("div.part.view", { tabIndex: -1 }, quiet(ABOUT), list));

  function item(themes, kind, why) {
    const review = (own) => {
      const properties = { class: "cut", key: `${own} of ${kind} ${themes}`, title: `Review ${own}` };
      return link(themeName(own), () => send("review", { theme: own, order: "doubtful" }), properties);
    };
    const verb = themes.length > 1 ? "Merge" : "Remove";
    const mend = () => (themes.length > 1 ? send("merge", { themes }) : send("remove", { theme: themes[0] }));
    return h("li.code-item.bar", [
      h("div.grow.code-pair", themes.map(review), why && quiet(why)),
      tally(kind),
      button(`${verb}…`, mend, { key: `${verb} ${kind} ${themes}`, label: `${verb} ${themes.join(" and ")}` }),
    ]);
  }

  follow("state", ({ pairs, problems }) => {
    const confused = pairs?.map(({ theme, other, texts }) => item([theme, other], counted(texts, "text")));
    const flagged = problems?.map(({ theme, other, problem, why }) =>
      item([other, theme].filter(Boolean), problem, why),
    );
    refillList(list, flagged?.concat(confused), "No problems found so far.");
  });
});
