import { button, check, checkbox, select, setOptions } from "../../base/controls.js";
import { h, refill, sentence } from "../../base/dom.js";
import { part } from "../../base/part.js";
import { paper } from "./paper.js";

const PERIODS = ["", "day", "week", "month", "quarter", "year"].map((own) => [
  own,
  own ? `By ${own}` : "Automatic period",
]);
const EMPTY = {
  banner: "Choose a column for the banner. Its table goes into every file.",
  score:
    "Choose a rating to see its score, and the themes that go with higher or lower ratings. Both go into every file.",
  other: "There is nothing to show here.",
};

export default part(({ el, send, follow }) => {
  const [root, bar, page] = [h("div.part.view", { tabIndex: -1 }), h("div.bar.sections-bar"), paper()];
  const isNps = checkbox({ key: "nps", onchange: () => send("ask", { nps: isNps.checked }) });
  const reading = check(isNps, "Net Promoter Score");
  el.append(root);
  // Selects are reused by label, since a new one would close while the user goes through it by keys.
  const selects = new Map();

  function choice(label, options, value, asking) {
    const own = selects.get(label) ?? select(null, { label, key: label });
    selects.set(label, own);
    own.onchange = () => send("ask", asking(own.value));
    setOptions(own, options, value);
    return own;
  }

  function bannerChoices({ columns, by, dated, period }) {
    function column(name, i) {
      const none = ["", name ? "(none)" : i ? "Add a column…" : "Choose a column…"];
      const free = columns.filter((own) => own === name || !by.includes(own));
      return choice(`Column ${i + 1}`, [none, ...free], name, (own) => ({
        by: by.toSpliced(i, 1, own).filter(Boolean),
      }));
    }
    const chosen = (by.length < columns.length ? [...by, ""] : by).map(column);
    return [chosen, dated && choice("Period", PERIODS, period, (own) => ({ period: own }))];
  }

  const scoreChoice = ({ ratings, rating }) =>
    choice("Rating", [["", rating ? "(none)" : "Choose a rating…"], ...ratings], rating, (own) => ({ rating: own }));

  follow("state", ({ label, html, problem, banner, score, nps, lacks_sentiment }) => {
    isNps.checked = nps;
    refill(bar, [
      banner && bannerChoices(banner),
      lacks_sentiment && button("Add sentiment", () => send("sentiment"), { key: "sentiment" }),
      score && scoreChoice(score),
      nps !== undefined && reading,
    ]);
    const unchosen =
      banner?.columns.length && !banner.by.length ? "banner" : score && !score.rating ? "score" : "other";
    const instead = problem ? h("p.problem", sentence(problem)) : h("p.empty", label ? EMPTY[unchosen] : "Counting…");
    refill(root, bar.firstChild && bar, page.show(html, label) ? page.region : instead);
  });
});
