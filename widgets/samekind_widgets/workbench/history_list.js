const PAGE = 100;
const ANSWERS = [["Yes", true], ["No", false], ["Can't tell", null]];

function render({ model, el }) {
  let nListed = PAGE;
  const only = h("input", { type: "checkbox", onclick: show });
  const caption = h("span");
  const list = h("div", { className: "samekind-history-list" });
  el.append(
    h("div", { className: "samekind-part samekind-history", tabIndex: -1 },
      h("div", { className: "samekind-bar" }, h("label", { className: "samekind-check" }, only, caption)), list),
  );

  function line({ step, action, what, effect, answer, contradicts, texts }) {
    const option = ([text, same]) => h("button", {
      key: `${step} ${text}`, label: `Step ${step}: ${text}`, ariaPressed: `${same === answer}`,
      onclick: () => same !== answer && model.send({ action: "change", step, same }),
    }, text);
    return h("div", { className: "samekind-history-item" },
      h("div", { className: "samekind-bar" },
        h("span", { className: "samekind-grow" }, h("b", {}, `${step}. `), ...sentence(what),
          effect && h("span", { className: "samekind-quiet" }, ` · ${effect}`)),
        ...(action === "answer" ? ANSWERS.map(option) : [])),
      contradicts && h("div", { className: "samekind-history-flag" }, `⚠ Goes against ${action === "answer" ? "your" : "the"} other answers`),
      h("div", { className: "samekind-history-texts" },
        ...texts.map((text) => h("div", { className: "samekind-clamp", dir: "auto", title: text }, text))));
  }

  function show() {
    const all = model.get("steps");
    const flagged = all.filter((step) => step.contradicts);
    const steps = only.checked ? flagged : all;
    caption.textContent = `Only answers that go against the rest (${flagged.length})`;
    const more = h("button", { key: "more", onclick: () => { nListed += PAGE; show(); } }, "List more");
    if (!steps.length) return refill(list, [h("p", { className: "samekind-empty" }, all.length ? "None does." : "Your answers, edits and codes will be listed here.")]);
    refill(list, [...steps.slice(0, nListed).map(line), ...(steps.length > nListed ? [more] : [])]);
  }

  return following(model, "steps", show);
}

export default { render };
