// Only the app's own page has an address that is ours to change.
function initialize({ model }) {
  if (!document.body.dataset.voila) return;
  following(model, "study", () => {
    const [address, study] = [new URL(location), model.get("study")];
    if (study === null) return;
    address.searchParams.set("study", study);
    history.replaceState(null, "", address);
    document.title = [study.split(/[\\/]/).pop().replace(/\.samekind$/, ""), "samekind"].filter(Boolean).join(" · ");
  });
}

export default { initialize };
