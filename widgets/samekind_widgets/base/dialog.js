import { button, primary } from "./controls.js";
import { bar, fill, h, sentence } from "./dom.js";
import { withoutShortcuts } from "./keys.js";
import { part } from "./part.js";

export default part(({ el, send, follow }) => {
  const dialog = h("dialog.part.dialog.raised");
  el.append(withoutShortcuts(dialog));

  follow("question", ({ serial, title, text, choices }) => {
    if (!serial) return dialog.close();
    const reply = (choice) => () => {
      dialog.close();
      send("reply", { serial, choice });
    };
    dialog.oncancel = reply(null);
    dialog.ariaLabel = title;
    const buttons = choices.map((choice, i) => (i === choices.length - 1 ? primary : button)(choice, reply(choice)));
    // Cancel comes first and so has the focus: an Enter meant for something else does no harm.
    fill(dialog, h("h2", sentence(title)), h("p", sentence(text)), bar(button("Cancel", reply(null)), buttons));
    if (dialog.isConnected && !dialog.open) dialog.showModal();
  });
});
