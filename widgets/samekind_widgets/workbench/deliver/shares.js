import { button, ghost, iconButton } from "../../base/controls.js";
import { bdi, h, quiet, refill, refillList, sentence, tally } from "../../base/dom.js";
import { part } from "../../base/part.js";

export default part(({ model, el, send, follow }) => {
  const [figures, side] = [h("div.view"), h("div.view")];
  const list = h("div.list.shares-list", { role: "group", label: "Shares", onkeydown: onArrow });
  const quoted = h("ul.list", { label: "Quotes" });
  el.append(h("div.part.two-views.shares", { tabIndex: -1 }, figures, side));
  // The quotes in the order in which they were first shown, so that a star moves none under the pointer.
  let [order, orderOf] = [[], null];

  function onArrow(event) {
    const lines = [...list.querySelectorAll("button")];
    const at = lines.indexOf(event.target);
    const next = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: lines.length - 1 };
    if (event.key in next) event.preventDefault();
    lines[next[event.key]]?.focus();
  }

  function line({ id, name, short, depth, is_net, colour, bar: [length, low, high], share, interval, n }) {
    const isChosen = id === model.get("state").chosen.id;
    const cells = [
      h(is_net ? "b.cut" : "span.cut", { dir: "auto" }, short),
      h("span.shares-bar", high > 0 && h("i")),
      h("b.number", share),
      tally(interval),
      tally(n),
    ];
    const style = { "--depth": depth, "--share": length, "--low": low, "--high": high, "--colour": colour };
    const properties = { key: id, title: name, tabIndex: isChosen ? 0 : -1, ariaCurrent: isChosen ? "true" : null };
    return ghost(cells, () => send("open", { id }), { ...properties, style });
  }

  function chapter({ heading, columns: [kind, share, interval], rows, about }) {
    const first = heading ? h("h3", bdi(heading)) : h("span", kind);
    const head = h("div.shares-head.quiet", first, ...[share, interval, "Count"].map((text) => h("span", text)));
    return h("section", { class: interval ? null : "shares-plain" }, head, rows.map(line), quiet(sentence(about)));
  }

  function quote({ place, pieces: [before, clause, after], starred, quoted: isQuoted }, i) {
    const { codebook, theme } = model.get("state").chosen;
    const pick = (action, more) => () => send(action, { codebook, theme, place, ...more });
    const starring = { key: `star ${place}`, title: "Always quote it", ariaPressed: `${starred}` };
    const vetoing = { key: `veto ${place}`, title: "Never quote it" };
    const text = h("p", { dir: "auto" }, before, clause && h("mark", clause), after);
    return h("li.shares-quote", [
      h("div.grow", text, isQuoted && quiet("In the report")),
      codebook && iconButton("star", `Star quote ${i + 1}`, pick("star", { starred: !starred }), starring),
      codebook && iconButton("close", `Never use quote ${i + 1}`, pick("veto"), vetoing),
    ]);
  }

  follow("state", ({ problem, chapters, chosen, quotes, more }) => {
    side.hidden = !chapters;
    if (!chapters) return refill(figures, h(problem ? "p.problem" : "p.empty", sentence(problem ?? "Counting…")));
    const { scrollTop } = list;
    refill(list, chapters.map(chapter));
    refill(figures, list);
    list.scrollTop = scrollTop;

    if (orderOf !== chosen.id) [order, orderOf, quoted.scrollTop] = [[], chosen.id, 0];
    order = [...new Set([...order, ...quotes.map((own) => `${own.place}`)])];
    const sorted = quotes.toSorted((a, b) => order.indexOf(`${a.place}`) - order.indexOf(`${b.place}`));
    refillList(quoted, sorted.map(quote), "There is no text to quote.");
    quoted.tabIndex = chosen.codebook ? -1 : 0;
    refill(side, [
      h("h3", bdi(chosen.name)),
      chosen.question && quiet(bdi(chosen.question)),
      quiet(chosen.codebook ? "Star the quotes that the report should have." : "Its most typical texts."),
      quoted,
      more && button("More quotes", () => send("more"), { key: "more" }),
    ]);
  });
});
