import { countBox, field, textBox } from "../base/controls.js";
import { h, quiet } from "../base/dom.js";
import { withoutShortcuts } from "../base/keys.js";
import { part } from "../base/part.js";

const ABOUT =
  "Use any server with an OpenAI-compatible chat API, such as Ollama. You are asked before texts leave this machine.";

export default part(({ model, el, send, follow }) => {
  function setting(name, placeholder, box = textBox) {
    const oninput = ({ target }) => send("fill", { [name]: target.value });
    return box({ spellcheck: false, placeholder, defaultValue: model.get("settings")[name], oninput });
  }
  const key = textBox({ type: "password", autocomplete: "off", oninput: () => send("key", { key: key.value }) });
  const root = h("div.part.server", [
    quiet(ABOUT),
    field("The server's address", setting("address", "http://localhost:11434/v1")),
    field("The model's name", setting("name", "llama3.2")),
    field("Key, if it needs one", key),
    field("Instructions (optional)", setting("instructions", "Such as what “same kind” means to you")),
    h("details", h("summary", "More settings"), [
      h("div.server-more", [
        field("Seconds to wait", setting("timeout", "", countBox)),
        field("Requests at once", setting("concurrency", "", countBox)),
        field("Options of each request, as JSON", setting("options", '{"max_tokens": 8000}')),
      ]),
    ]),
  ]);
  el.append(withoutShortcuts(root));

  follow("has_key", (hasKey) => {
    key.placeholder = hasKey ? "It is set" : "It is never saved";
    if (!hasKey && document.activeElement !== key) key.value = "";
  });
});
