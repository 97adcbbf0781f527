function render({ model, el }) {
  const field = (text, control) => h("label", { className: "samekind-field" }, text, control);
  const setting = (name, placeholder) => h("input", {
    type: "text", dir: "auto", spellcheck: false, placeholder, defaultValue: model.get("settings")[name],
    oninput: ({ target }) => model.send({ action: "fill", [name]: target.value }),
  });
  const key = h("input", { type: "password", autocomplete: "off", oninput: () => model.send({ action: "key", key: key.value }) });
  el.append(withoutShortcuts(h("div", { className: "samekind-part samekind-server" },
    h("p", { className: "samekind-quiet" }, "Any server that speaks the OpenAI chat protocol will do, such as Ollama. You are asked before texts leave this machine."),
    field("The server's address", setting("address", "http://localhost:11434/v1")),
    field("The model's name", setting("name", "llama3.2")),
    field("Key, if it needs one", key),
    field("Instructions, if you like", setting("instructions", "Such as what “same kind” means to you")))));

  return following(model, "has_key", () => {
    key.placeholder = model.get("has_key") ? "It is set" : "It is never saved";
    if (!model.get("has_key") && document.activeElement !== key) key.value = "";
  });
}

export default { render };
