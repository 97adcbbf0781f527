// Shared by the widgets' scripts. Strings become text nodes, so users' text is never markup.

function h(tag, properties = {}, ...children) {
  const { label, key, style, ...rest } = properties;
  const element = Object.assign(document.createElement(tag), rest);
  if (label) element.setAttribute("aria-label", label);
  if (key) element.dataset.key = key;
  for (const [name, value] of Object.entries(style ?? {})) element.style.setProperty(name, value);
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

function dot(colour) {
  return h("span", { className: "samekind-dot", style: { background: colour } });
}

// Fill a container anew, and give the focus and any half-typed text back to the same control.
// Children that it has already stay where they are, which spares the page laying them out again.
function refill(container, children) {
  const active = container.contains(document.activeElement) ? document.activeElement : null;
  const typed = active?.type === "text" && active.value !== active.defaultValue ? active.value : null;
  const onchange = active?.onchange;
  if (active) active.onchange = null;
  const kept = new Set(children);
  for (const old of [...container.children]) if (!kept.has(old)) old.remove();
  children.forEach((child, i) => container.children[i] === child || container.insertBefore(child, container.children[i]));
  if (!active) return;
  if (active.isConnected) active.onchange = onchange;
  const same = [...container.querySelectorAll("[data-key]")].find(
    (element) => element.dataset.key === active.dataset.key,
  );
  if (same && typed !== null) same.value = typed;
  (same ?? container.closest("[tabindex]"))?.focus({ preventScroll: true });
}

function following(model, trait, show) {
  model.on(`change:${trait}`, show);
  show();
  return () => model.off(`change:${trait}`, show);
}
