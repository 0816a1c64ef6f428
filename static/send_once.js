// A double click sends a form once. The server stores a repeat only once too, but it cannot tell
// a second click that lands on the next page, or on the button that took the first one's place.

const PAUSE_MS = 3000;
const sentAt = new WeakMap();
const isPost = (form) => form?.getAttribute("method") === "post";

document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    if (event.detail > 1 && button?.type === "submit" && isPost(button.form)) event.preventDefault();
  },
  true,
);

// This is for keys. The pause ends, since a person may stop the page from loading and try again.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!isPost(form) || event.defaultPrevented) return;
  if (event.timeStamp - (sentAt.get(form) ?? -Infinity) < PAUSE_MS) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
});
