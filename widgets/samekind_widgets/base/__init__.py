"""What the workbench and the papers' widgets share.

- `part.Part` is a widget with a script and a style sheet of its own, which lie beside its module.
- Scripts import `part.js`, `dom.js` (elements), `controls.js` and `keys.js` (keys and the focus).
- `part.css` is put before each such style sheet: the design tokens (`--sk-...`) and the controls.
- `dialog.Dialog` asks for confirmation.
- `download.Download` hands a file to the browser.
- `status` has lines of text and a slow step's progress, and `worker` runs slow work on a thread.
"""
