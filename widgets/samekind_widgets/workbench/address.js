import { part } from "../base/part.js";

// These fields of the address are the server's.
const KEPT = ["theme", "token"];

const fields = () => [...new URL(location.href).searchParams];
const here = () => Object.fromEntries(fields().filter(([name]) => !KEPT.includes(name)));
// Another study, file or step is a page to go back from. Another choice within a step is not.
const isSamePage = (was, now) =>
  ["study", "file"].every((name) => (was[name] ?? "") === (now[name] ?? "")) && (!was.step || was.step === now.step);

export default part(({ signal, send, follow }) => {
  // Only the app's own page has an address that is ours to change.
  if (!document.body.dataset.voila) return;
  window.addEventListener("popstate", () => send("go", { place: here() }), { signal });
  follow("place", (place) => {
    if (place.study === undefined) return;
    const address = new URL(location.href);
    const kept = fields().filter(([name]) => KEPT.includes(name));
    address.search = `${new URLSearchParams([...Object.entries(place), ...kept])}`;
    history[isSamePage(here(), place) ? "replaceState" : "pushState"](null, "", address);
    const name = place.study.replace(/^.*[\\/]|\.samekind$/g, "");
    document.title = name ? `${name} · samekind` : "samekind";
  });
});
