import { button, check, checkbox, link } from "../base/controls.js";
import { bar, h, muted, refill, sentence } from "../base/dom.js";
import { part } from "../base/part.js";

const PAGE = 100;
const ANSWERS = { Yes: true, No: false, "Can't tell": null };

export default part(({ model, el, send, follow }) => {
  let nListed = PAGE;
  const only = checkbox({ onclick: show });
  const [caption, list] = [h("span"), h("div.history-list")];
  el.append(h("div.part.history", { tabIndex: -1 }, bar(check(only, caption)), list));

  function line({ step, action, what, effect, answer, contradicts, texts, opens }) {
    const option = ([text, same]) => {
      const properties = { key: `${step} ${text}`, label: `Step ${step}: ${text}`, ariaPressed: `${same === answer}` };
      return button(text, () => same !== answer && send("change", { step, same }), properties);
    };
    const about = h("span.grow", h("b", `${step}. `), sentence(what), effect && muted(` · ${effect}`));
    const open = link("Open", () => send("open", { step }), {
      key: `open ${step}`,
      label: `Open the texts of step ${step}`,
    });
    return h("div.history-item", [
      bar(about, action === "answer" && Object.entries(ANSWERS).map(option), opens && open),
      contradicts && h("div.history-flag", `⚠ Conflicts with ${action === "answer" ? "your" : "the"} other answers`),
      h("div.history-texts", ...texts.map((text) => h("div.clamp", { dir: "auto", title: text }, text))),
    ]);
  }

  function listMore() {
    nListed += PAGE;
    show();
  }

  function show() {
    const all = model.get("steps");
    const flagged = all.filter((step) => step.contradicts);
    const steps = only.checked ? flagged : all;
    caption.textContent = `Only conflicting answers (${flagged.length})`;
    refill(list, [
      !steps.length &&
        h("p.empty", all.length ? "No answers conflict." : "Your answers, edits and codes will be listed here."),
      steps.slice(0, nListed).map(line),
      steps.length > nListed && button("List more", listMore, { key: "more" }),
    ]);
  }

  follow("steps", show);
});
