const ANSWERS = { y: true, n: false, s: null };

const TEMPLATE = `
  <div class="samekind-card-head">
    <strong class="samekind-card-title"></strong>
    <span class="samekind-card-count"></span>
  </div>
  <div class="samekind-card-texts" aria-live="polite">
    <div class="samekind-card-text" dir="auto"></div>
    <div class="samekind-card-text" dir="auto"></div>
  </div>
  <div class="samekind-card-buttons">
    <button data-key="y">Yes <kbd>Y</kbd></button>
    <button data-key="n">No <kbd>N</kbd></button>
    <button data-key="s" title="Can't tell">Skip <kbd>S</kbd></button>
    <button data-key="u">Undo <kbd>U</kbd></button>
  </div>
  <div class="samekind-card-hint">
    <span class="samekind-card-unfocused">Click here to answer with the keys.</span>
    <span class="samekind-card-slow">Waiting for the kernel. If it restarted, run the cells again.</span>
  </div>`;

function render({ model, el }) {
  const card = document.createElement("div");
  card.className = "samekind-card";
  card.tabIndex = 0;
  card.setAttribute("role", "group");
  card.setAttribute("aria-label", "Same kind?");
  card.innerHTML = TEMPLATE;
  el.append(card);
  const [left, right] = card.querySelectorAll(".samekind-card-text");
  const buttons = [...card.querySelectorAll("button")];

  function show() {
    const state = model.get("card");
    const open = "id" in state;
    const title = open ? "Same kind?" : "turn" in state ? "No questions are left." : "Starting…";
    const answers = state.answers ?? 0;
    card.classList.remove("samekind-waiting");
    card.dataset.question = state.id ?? "";
    card.querySelector(".samekind-card-title").textContent = title;
    card.querySelector(".samekind-card-count").textContent = `${answers} answered`;
    left.textContent = state.left ?? "";
    right.textContent = state.right ?? "";
    left.scrollTop = right.scrollTop = 0;
    for (const button of buttons) {
      button.disabled = button.dataset.key === "u" ? answers === 0 : !open;
    }
  }

  function press(key) {
    const button = buttons.find((candidate) => candidate.dataset.key === key);
    if (!button || button.disabled) return;
    card.classList.add("samekind-waiting");
    const id = card.dataset.question;
    model.send(key === "u" ? { action: "undo" } : { action: "answer", id, same: ANSWERS[key] });
  }

  // The keys work anywhere in the workbench round the card, but for the fields one types in.
  function isOurs(event) {
    const scope = card.closest(".samekind-workbench") ?? card;
    return scope.contains(event.target) && !event.target.closest("input, textarea, select");
  }

  function onKey(event) {
    const printable = event.key?.length === 1 && !(event.ctrlKey || event.metaKey || event.altKey);
    if (!printable || !isOurs(event)) return;
    // Left to JupyterLab, a slip such as "d d" would delete the cell.
    event.stopPropagation();
    if (event.key === " ") return;
    event.preventDefault();
    if (!event.repeat) press(event.key.toLowerCase());
  }

  function onClick(event) {
    if (!isOurs(event)) return;
    const button = event.target.closest("button");
    if (buttons.includes(button)) press(button.dataset.key);
    if (buttons.includes(button) || !button) card.focus({ preventScroll: true });
  }

  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  window.addEventListener("keydown", onKey, options);
  window.addEventListener("click", onClick, options);
  model.on("change:card", show);
  show();
  return () => {
    listening.abort();
    model.off("change:card", show);
  };
}

export default { render };
