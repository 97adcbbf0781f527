function render({ model, el }) {
  const send = (action, fields) => model.send({ action, ...fields });
  const size = h("input", { type: "number", min: 1, max: 100000, required: true, defaultValue: 100, style: { width: "76px" }, onkeydown: onEnter(begin) });
  const start = h("button", { className: "samekind-primary", onclick: begin });
  const deliver = h("button", { className: "samekind-primary", onclick: () => send("deliver") }, "See the shares ", icon("next"));
  const idle = h("div", { className: "samekind-bar" }, h("label", { className: "samekind-check" }, "Rows to check", size), start, deliver);
  const going = h("div", { className: "samekind-bar" },
    h("button", { className: "samekind-primary", onclick: () => send("card") }, "Go on with the audit"),
    h("button", { onclick: () => send("audit", { n: 0 }) }, "End the audit"));
  const tally = h("h3");
  const lead = h("p", { className: "samekind-quiet" },
    "An audit puts rows that are drawn at random on the card. Your codes for them correct the shares for the model's mistakes, and give each an interval. Do it last, and read each text in full.");
  const part = h("div", { className: "samekind-part samekind-view", tabIndex: -1 });
  el.append(withoutShortcuts(part));

  function begin() {
    if (size.reportValidity()) send("audit", { n: Number(size.value) });
  }

  function show() {
    const { checked = 0, left = 0, accuracy } = model.get("state");
    tally.textContent = checked || left ? `${counted(checked, "row")} checked${left ? `, ${left} left` : ""}` : "No audit yet";
    start.textContent = checked ? "Audit more" : "Begin the audit";
    start.classList.toggle("samekind-primary", !checked);
    deliver.hidden = !checked;
    refill(part, [tally, lead, left ? going : idle, accuracy && table(accuracy, "Accuracy by theme")].filter(Boolean));
  }

  const ends = [following(model, "state", show), focusedWhenShown(part)];
  return () => ends.forEach((end) => end());
}

export default { render };
