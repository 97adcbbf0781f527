import { h } from "../../base/dom.js";

// Adapts a section of the report to a view. The tab's name replaces the section's heading.
const STYLE = `<style>
section { zoom: 0.88; }
section:not(:has(figure, .topic)), h3.codebook:not(:has(+ figure)), :is(#findings, #tables, #score) > h2 { display: none; }
section > h2, section > h3.codebook { margin: 1.6rem 0 0; padding: 0; border: 0; font-size: 1.15rem; }
section:first-of-type > h2, section:first-of-type > h2 + h3.codebook { margin-top: 0; }
h4 { margin-top: 0.9rem; }
.trends { grid-template-columns: repeat(auto-fill, minmax(13rem, 1fr)); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
</style>`;

// Return a scrolling region, and a function that shows a fragment of the report in it and says if that has anything.
// The report's template has escaped all text, and the shadow root keeps its style sheet from the page.
export function paper() {
  const region = h("div.list.paper", { tabIndex: 0, role: "region", key: "paper" });
  const shadow = region.attachShadow({ mode: "open" });
  let shown = null;

  function show(html, label) {
    if (html !== shown) shadow.innerHTML = (html ?? "") + STYLE;
    shown = html;
    region.ariaLabel = label;
    return Boolean(shadow.querySelector("figure, .topic"));
  }

  return { region, show };
}
