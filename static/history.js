// One step of Back undoes one choice, however many keys it took to make.

let visit = null; // Stands for one stay in a field.
let typedIn = null; // The stay in which the latest choice was typed or slid, if it was.
let recorded = null; // The stay that made the latest entry in the history.

document.addEventListener("focusin", () => (visit = {}));
document.addEventListener("pointerdown", () => (typedIn = null));
document.addEventListener("input", ({ target }) => {
  typedIn = target.matches("input:not([type=checkbox])") ? visit : null;
});
document.addEventListener("htmx:beforeHistoryUpdate", ({ detail: { history } }) => {
  const isSame = history.path === location.pathname + location.search;
  if (isSame || (typedIn && typedIn === recorded)) history.type = "replace";
  if (!isSame) recorded = typedIn;
});
