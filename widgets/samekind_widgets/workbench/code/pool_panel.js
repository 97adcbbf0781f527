import { button, field, primary, textBox } from "../../base/controls.js";
import { bdi, commas, counted, h, quiet, refill } from "../../base/dom.js";
import { part } from "../../base/part.js";
import { table } from "../../base/table.js";

const ABOUT =
  "Each of you codes in a study of your own, with the same texts and themes. Where you have both coded a text, your code is used.";

export default part(({ el, send, follow }) => {
  const name = textBox({ oninput: () => send("name", { author: name.value }) });
  const others = h("div.pool", { tabIndex: -1 });
  el.append(
    h("div.part.pool", [
      quiet(ABOUT),
      button("Download my codes", () => send("download")),
      others,
      h("h3", "Import a colleague's codes"),
      field("Their name", name),
    ]),
  );

  function record({ author, codes, shared, unsettled, agreement }) {
    const settle = () => send("settle", { author });
    return [
      h("h3", bdi(author)),
      h("p", `${counted(codes, "text")} coded, ${commas(shared)} of them by you too.`),
      unsettled > 0 && primary(`Settle ${counted(unsettled, "disagreement")}`, settle, { key: author }),
      agreement && table(agreement, `Agreement with ${author}`),
    ];
  }

  follow("authors", (authors) => refill(others, authors.map(record)));
});
