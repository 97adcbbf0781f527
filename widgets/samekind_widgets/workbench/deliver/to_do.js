import { button, link } from "../../base/controls.js";
import { h, refill, sentence } from "../../base/dom.js";
import { part } from "../../base/part.js";

export default part(({ model, el, send, follow }) => {
  const root = h("div.part.view.to-do", { role: "group", label: "Still to do", tabIndex: -1 });
  el.append(root);
  // Only the first task is listed until the user asks for the others.
  let isOpen = false;

  function toggle() {
    isOpen = !isOpen;
    show(model.get("state"));
  }

  function show({ tasks = [] }) {
    const more = tasks.length > 1 && link(isOpen ? "Show less" : `${tasks.length - 1} more`, toggle, { key: "more" });
    const line = (task, i) =>
      h("div.notice", [
        h("span.grow", sentence(task.sentence)),
        i === 0 && more,
        button(task.verb, () => send("act", { sentence: task.sentence }), { key: `task ${i}` }),
      ]);
    refill(root, tasks.slice(0, isOpen ? undefined : 1).map(line));
    root.hidden = !tasks.length;
  }

  follow("state", show);
});
