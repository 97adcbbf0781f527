const HEADINGS = ["Group", "Name", "Size", "Keywords", "Typical text", "Most doubtful text"];

function render({ model, el }) {
  const frame = document.createElement("div");
  frame.className = "samekind-groups";
  const table = document.createElement("table");
  const head = table.createTHead().insertRow();
  for (const heading of HEADINGS) {
    head.append(Object.assign(document.createElement("th"), { textContent: heading }));
  }
  const body = table.createTBody();
  frame.append(table);
  el.append(frame);

  function show() {
    body.replaceChildren();
    for (const { colour, cells } of model.get("rows")) {
      const row = body.insertRow();
      row.style.setProperty("--samekind-colour", colour);
      for (const text of cells) {
        const content = { textContent: text, title: text, dir: "auto" };
        row.insertCell().append(Object.assign(document.createElement("div"), content));
      }
    }
  }

  model.on("change:rows", show);
  show();
  return () => model.off("change:rows", show);
}

export default { render };
