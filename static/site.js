// What every page shares: one-key shortcuts, menus, and word of a failed request.

const TYPED_IN = "textarea, select, input:not([type=radio], [type=checkbox], [type=range])";

// `data-key="Z"` presses or focuses its element. Keys go by their place on the keyboard, so that
// they work on an Arabic layout too.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input[data-key]")) event.target.blur();
  if (event.key === "Escape") {
    document.querySelector(".menu[open] summary")?.focus();
    closeMenus();
    if (event.target.matches("[data-key]")) event.target.blur();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches(TYPED_IN)) return;
  const key = /^[a-z0-9]$/i.test(event.key) ? event.key : event.code.match(/^(?:Key|Digit)(.)$/)?.[1];
  const element = key && document.querySelector(`[data-key="${key.toUpperCase()}"]`);
  if (!element) return;
  event.preventDefault();
  if (element.matches(TYPED_IN)) element.focus();
  else element.click();
});

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

document.addEventListener("click", (event) => {
  closeMenus(event.target.closest(".menu"));
  if (event.target.closest("[data-print]")) print();
  const opener = event.target.closest("button[aria-expanded]");
  if (opener) opener.ariaExpanded = String(opener.ariaExpanded !== "true");
});

document.addEventListener("submit", (event) => {
  const here = event.target.querySelector("[data-this-page]");
  if (here) here.value = location.pathname + location.search;
});

// A sign-in that has run out leads to the sign-in page, not to a piece of it.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname !== "/sign-in/") return;
  detail.shouldSwap = false;
  location.reload();
});

function showFailure(shown) {
  for (const id of ["offline", "busy"]) document.getElementById(id).hidden = id !== shown;
}
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, ({ detail }) => showFailure(detail.xhr.status === 503 ? "busy" : "offline"));
}
document.addEventListener("htmx:afterSwap", () => showFailure(null));

document.addEventListener("htmx:xhr:progress", ({ target, detail }) => {
  const bar = target.querySelector("progress[data-upload]");
  if (bar && detail.total) Object.assign(bar, { hidden: false, value: detail.loaded / detail.total });
});

// Choices left empty stay out of the address.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb !== "get") return;
  for (const [name, value] of [...detail.formData]) if (value === "") detail.formData.delete(name);
});

// A heat map too wide for the screen opens on its latest days.
const heat = document.querySelector(".scrolls:has(.heat)");
if (heat) heat.scrollLeft = (document.dir === "rtl" ? -1 : 1) * heat.scrollWidth;
