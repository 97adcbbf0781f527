import { button, primary } from "../../base/controls.js";
import { bar, bdi, fill, h, icon, quiet, refill, sentence, tally } from "../../base/dom.js";
import { part } from "../../base/part.js";

const N_EXAMPLES = 3;

export default part(({ model, el, send, follow }) => {
  function resize(by) {
    const { sizes, size, themes } = model.get("draft");
    const next = sizes[sizes.indexOf(size) + by];
    if (next && themes) send("resize", { size: next });
  }
  const [broader, finer] = [button("Broader", () => resize(-1)), button("Finer", () => resize(1))];
  const [about, list] = [quiet({ role: "status" }), h("ul.list", { label: "Drafted themes" })];
  const use = primary(["Code with these themes ", icon("next")], () => send("use", { size: model.get("draft").size }));
  el.append(h("div.part.draft", { tabIndex: -1 }, bar(broader, finer), about, list, use));

  function theme({ name, description, examples, share }) {
    const percent = share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
    return h("details", [
      h("summary", h("span.grow", bdi(name), h("span.quiet.cut", bdi(description))), tally(percent)),
      examples.slice(0, N_EXAMPLES).map((text) => h("p.passage", { dir: "auto" }, text)),
    ]);
  }

  function family([parent, themes]) {
    return themes[0].parent ? h("li", h("h3", bdi(parent)), themes.map(theme)) : h("li", theme(themes[0]));
  }

  follow("draft", ({ sizes = [], size, themes, about: said }) => {
    // Not `disabled`, which would take the focus from the button that was just pressed.
    broader.ariaDisabled = `${!themes || size === sizes[0]}`;
    finer.ariaDisabled = `${!themes || size === sizes.at(-1)}`;
    use.disabled = !themes?.length;
    list.ariaBusy = `${!themes}`;
    fill(about, themes ? sentence(said) : "Drafting…");
    if (themes) refill(list, [...Map.groupBy(themes, (own) => own.parent || own.name)].map(family));
  });
});
