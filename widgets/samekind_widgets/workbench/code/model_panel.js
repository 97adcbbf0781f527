import { check, checkbox, primary, textBox } from "../../base/controls.js";
import { bar, bdi, commas, counted, h, muted, quiet, refill, sentence, themeName } from "../../base/dom.js";
import { part } from "../../base/part.js";
import { table } from "../../base/table.js";
import { jobControls } from "../model_jobs.js";

const KAPPA = "Kappa is 1 for full agreement and 0 for chance. Describe the weakest themes better, and try again.";

function record({ author, codes, checks, agreed, counts, standing, agreement, differing, disagreements }) {
  const agreeing = `agreed with you in full on ${agreed} of ${counted(checks, "text")}`;
  const stand =
    codes > checks ? `Of its ${counted(codes, "code")}, ${commas(standing)} are in use.` : "Its codes would be used.";
  const verdict = ` ${checks ? agreeing : "has not been checked against you"}. ${counts ? stand : "Its codes are not used."}`;
  const given = (who, themes) => quiet(`${who}: `, bdi(themes || "no theme"));
  const item = ({ text, yours, theirs }) =>
    h("div.jobs-item", h("p", { dir: "auto" }, text), given("You", yours), given("The model", theirs));
  return h("div.jobs-record", [
    h("p", h("b", { dir: "auto" }, author), verdict),
    agreement && table({ ...agreement, about: KAPPA }, `Agreement with ${author} by theme`),
    differing && h("details", h("summary", `Where you differ: ${counted(differing, "text")}`), disagreements.map(item)),
  ]);
}

export default part((view) => {
  const { el, send, follow } = view;
  const { starter, withField, withCount } = jobControls(view);
  const section = (title, about, content) => h("section", h("h3", title), quiet(about), content);
  const [records, names] = [h("div"), h("div")];
  const withBook = h("div", [
    section("Try it", "It codes texts that you have coded, and you see where you agree. Code about 30 first.", [
      withCount("trial", "n", "Texts for the trial", "Run a trial", "texts"),
      records,
    ]),
    section(
      "Let it code",
      "It codes the most informative texts. You can code meanwhile, and your codes take priority.",
      [withCount("run", "budget", "Texts for it to code", "Let it code", "texts")],
    ),
    section("Names and descriptions", "Suggestions only. Only what you tick is changed.", [
      bar(starter("Suggest names", () => send("names"))),
      names,
    ]),
  ]);
  const placeholder = "Why do customers write to us?";
  const aim = textBox({ class: "grow", label: "What you want to know", required: true, placeholder });
  const about = "Say what you want to know, and it proposes themes. You can edit them before you use them.";
  const proposing = section("Propose a codebook", about, withField("propose", "aim", aim, "Propose"));
  el.append(h("div.part.jobs", { tabIndex: -1 }, withBook, proposing));

  follow("state", ({ book, authors = [] }) => {
    withBook.hidden = !book;
    refill(records, authors.map(record));
  });

  follow("suggested", ({ book, rows = [] }) => {
    const chosen = { names: {}, descriptions: {} };
    const use = primary("Use the ticked ones", () => send("use", { book, ...chosen }), { disabled: true });
    function tick(kind, theme, value, label, was) {
      const onchange = ({ target }) => {
        if (target.checked) chosen[kind][theme] = value;
        else delete chosen[kind][theme];
        use.disabled = !names.querySelector(":checked");
      };
      const replaces = was && muted(sentence(` It replaces “${was}”.`));
      return value && check(checkbox({ onchange }), h("span", muted(`${label}: `), bdi(value), replaces));
    }
    const item = ({ theme, suggested, description, present }) =>
      h("div.jobs-item", h("b", themeName(theme)), [
        suggested !== theme.split(" > ").at(-1) && tick("names", theme, suggested, "Name"),
        tick("descriptions", theme, description, "Description", present),
      ]);
    refill(names, rows.map(item), rows.length && use);
  });
});
