function render({ model, el }) {
  const dialog = withoutShortcuts(h("dialog", { className: "samekind-part samekind-dialog" }));
  el.append(dialog);

  function show() {
    const { serial, title, text, choices } = model.get("question");
    if (!serial) return dialog.close();
    const reply = (choice) => () => {
      dialog.close();
      model.send({ action: "reply", serial, choice });
    };
    dialog.oncancel = reply(null);
    dialog.ariaLabel = title;
    dialog.replaceChildren(
      h("h2", {}, ...sentence(title)),
      h("p", {}, ...sentence(text)),
      // Cancel comes first and so has the focus: an Enter meant for something else does no harm.
      h("div", { className: "samekind-bar" },
        h("button", { onclick: reply(null) }, "Cancel"),
        ...choices.map((choice, i) =>
          h("button", { className: i === choices.length - 1 ? "samekind-primary" : "", onclick: reply(choice) }, choice))),
    );
    if (dialog.isConnected && !dialog.open) dialog.showModal();
  }

  return following(model, "question", show);
}

export default { render };
