import { hiddenPart } from "../base/part.js";

export default hiddenPart(({ follow }) => {
  follow("study", (study) => {
    // Only the app's own page has an address that is ours to change.
    if (study === null || !document.body.dataset.voila) return;
    const address = new URL(location.href);
    address.searchParams.set("study", study);
    history.replaceState(null, "", address);
    const name = study.replace(/^.*[\\/]|\.samekind$/g, "");
    document.title = name ? `${name} · samekind` : "samekind";
  });
});
