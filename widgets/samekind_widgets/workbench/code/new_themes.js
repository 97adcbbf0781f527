import { button, textBox } from "../../base/controls.js";
import { bar, counted, h, quiet, refillList, tally } from "../../base/dom.js";
import { part } from "../../base/part.js";

export default part(({ el, send, follow }) => {
  const list = h("ul.list", { label: "Suggested themes" });
  const about = quiet(
    "Possible themes among the texts that your codebook does not cover well. Edit a name, and add it.",
  );
  el.append(h("div.part.view", { tabIndex: -1 }, about, list));

  function item({ name, size, keywords, examples }, i) {
    const add = () => box.value.trim() && send("add", { name: box.value, examples });
    const label = `Name of suggestion ${i + 1}`;
    const box = textBox({ class: "grow", key: name, label, defaultValue: name, onenter: add });
    const adding = button("Add theme", add, { key: `add ${name}`, label: `Add theme ${i + 1}` });
    return h("li.code-item", [
      bar(box, tally(counted(size, "row")), adding),
      h("p.quiet.cut", { dir: "auto" }, keywords),
      examples.map((text) => h("p.code-example.clamp", { dir: "auto", title: text }, text)),
    ]);
  }

  follow("state", ({ found }) => refillList(list, found?.map(item), "Too few texts are left over to suggest a theme."));
});
