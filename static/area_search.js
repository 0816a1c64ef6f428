// A long menu or list of areas gets a search box. The server matches, so that it folds as all do.

const SHORT_LIST = 30;
const MOST_OFFERED = 50;
const { url, hint, none } = document.getElementById("area-search").dataset;

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Returns a box that calls `show` with a test of which values fit its text. It is no part of its form.
function searchBox(show) {
  const box = element("input", { type: "search", dir: "auto", maxlength: 200, autocomplete: "off", placeholder: hint });
  box.addEventListener("change", (event) => event.stopPropagation());
  box.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  box.addEventListener("input", async (event) => {
    event.stopPropagation();
    const typed = box.value;
    const found = typed.trim() && new Set(await (await fetch(`${url}?${new URLSearchParams({ q: typed })}`)).json());
    if (typed === box.value) show((value) => !found || found.has(value));
  });
  return box;
}

// Ticked areas stay in sight.
function narrowTicks(ticks) {
  const box = searchBox((fits) => {
    for (const tick of ticks.querySelectorAll("input")) tick.closest("div").hidden = !(tick.checked || fits(tick.value));
  });
  box.ariaLabel = hint;
  ticks.before(box);
}

// The menu stays in the form, unseen, and holds the choice. This is the ARIA combobox pattern.
function replaceMenu(menu) {
  const list = element("ul", { id: `${menu.name}-found`, role: "listbox", "aria-label": hint, tabindex: -1, hidden: "" });
  const box = searchBox((fits) => document.activeElement === box && open(fits));
  let offered = [];
  let active = 0;

  function open(fits) {
    const isTyped = (option) => option.text.toLowerCase() === box.value.trim().toLowerCase();
    offered = [...menu.options].filter(({ value }) => fits(value)).sort((a, b) => isTyped(b) - isTyped(a)).slice(0, MOST_OFFERED);
    const items = offered.map(({ text }, index) => element("li", { id: `${list.id}-${index}`, role: "option", dir: "auto" }, text));
    list.replaceChildren(...(items.length ? items : [element("li", { role: "option", "aria-disabled": true }, none)]));
    list.hidden = false;
    box.ariaExpanded = "true";
    activate(0);
  }

  function activate(index) {
    active = Math.max(0, Math.min(index, offered.length - 1));
    for (const [place, item] of [...list.children].entries()) item.ariaSelected = String(place === active && offered.length > 0);
    box.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  function close(chosen) {
    if (chosen && !chosen.selected) {
      chosen.selected = true;
      for (const name of ["input", "change"]) menu.dispatchEvent(new Event(name, { bubbles: true }));
    }
    list.hidden = true;
    box.ariaExpanded = "false";
    box.removeAttribute("aria-activedescendant");
    box.value = menu.value && menu.selectedOptions[0].text;
  }

  for (const [name, value] of [["role", "combobox"], ["aria-autocomplete", "list"], ["aria-controls", list.id]]) box.setAttribute(name, value);
  box.addEventListener("focus", () => box.select());
  box.addEventListener("click", () => list.hidden && open(() => true));
  box.addEventListener("blur", () => close(box.value ? null : menu.querySelector("[value='']")));
  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step || event.key === "Escape") event.preventDefault();
    if (step && list.hidden) open(() => true);
    else if (step) activate(active + step);
    if (event.key === "Escape") close();
    if (event.key === "Enter" && !list.hidden) close(offered[active]);
  });
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", (event) => {
    event.preventDefault();
    close(offered[[...list.children].indexOf(event.target)]);
  });
  box.ariaLabel = menu.labels[0].firstChild.textContent.trim();
  menu.hidden = true;
  menu.before(element("span", { class: "combobox" }, box, list));
  close();
}

for (const menu of document.querySelectorAll("select[name=area]")) if (menu.length > SHORT_LIST) replaceMenu(menu);
const ticks = document.getElementById("id_areas");
if (ticks?.children.length > SHORT_LIST) narrowTicks(ticks);
