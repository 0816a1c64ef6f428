// The map of areas. Text from the server is only ever set as text, never as HTML.

const container = document.getElementById("map");
const palette = getComputedStyle(document.documentElement);
const read = () => JSON.parse(document.getElementById("map-data").textContent);
const settings = read();

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

async function fetched(url) {
  return (await fetch(url)).json();
}

function colourOf(mark) {
  return palette.getPropertyValue(mark ? `--level-${mark.level}` : "--edge");
}

function popup(name, mark) {
  const query = new URLSearchParams(location.search);
  query.set("area", name);
  query.delete("page");
  const items = (mark?.events ?? []).map((event) =>
    element("li", {}, element("a", { href: `/events/${event.id}/`, dir: "auto" }, event.title), event.days),
  );
  const footer = mark ? element("a", { href: `/?${query}` }, settings.words.list) : settings.words.quiet;
  const heading = element("strong", { dir: "auto" }, name);
  const properties = { className: "popup", dir: document.dir };
  return element("div", properties, heading, element("ul", {}, ...items), footer);
}

// A badge keeps a small area visible, and reachable by keyboard, at any zoom.
function badge(name, mark, centre) {
  const face = element("span", { className: `level-${mark.level}` }, String(mark.count));
  const html = element("div", {}, face, element("b", {}, name));
  const icon = L.divIcon({ html, className: "badge", iconSize: [26, 26] });
  const marker = L.marker(centre, { icon, title: `${name}: ${mark.count}`, riseOnHover: true });
  return marker.setZIndexOffset(1000 * mark.level + mark.count);
}

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

// Puts each badge's name, in order, on a side where it covers no badge or name; else hides it.
// The first is named even in a crowd.
function showNames(badges) {
  const taken = badges.map((badge) => badge.getBoundingClientRect());
  for (const [rank, name] of badges.slice(0, 60).map((badge) => badge.querySelector("b")).entries()) {
    const side = ["right", "left", "above", "below"].find((side) => {
      name.className = side;
      return !taken.some((box) => overlap(box, name.getBoundingClientRect()));
    });
    name.className = side ?? (rank ? "" : "right");
    if (name.className) taken.push(name.getBoundingClientRect());
  }
}

// Outlines lie under the tiles, so the map stays readable where tiles are blocked.
async function addBackground() {
  map.createPane("outlines").style.zIndex = 150;
  if (settings.tiles) {
    const attribution = '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a>';
    L.tileLayer(settings.tiles, { attribution, referrerPolicy: "strict-origin" }).addTo(map);
  }
  L.geoJSON(await fetched(settings.outlines), {
    renderer: L.canvas({ pane: "outlines" }),
    interactive: false,
    attribution: "Natural Earth, GeoNames",
    style: { color: "#b3bfc7", weight: 1, fillColor: "#f9f8f4", fillOpacity: 1 },
  }).addTo(map);
}

function draw(data) {
  drawn.clearLayers();
  badges.clear();
  const shapes = L.geoJSON([...backdrop, ...data.features], {
    style: ({ id }) => {
      const mark = data.marks[id];
      // A topic's whole region or country must not hide the counted areas inside it.
      const isWide = backdrop.length && data.features.some((feature) => feature.id === id);
      const fillOpacity = mark && !isWide ? 0.3 : 0.07;
      return { color: colourOf(mark), weight: mark && !isWide ? 1.5 : 1, fillOpacity };
    },
  }).addTo(drawn);
  const size = (shape) => shape.getBounds().getSouthWest().distanceTo(shape.getBounds().getNorthEast());
  for (const shape of shapes.getLayers().sort((a, b) => size(b) - size(a))) {
    const { id, properties: { name } } = shape.feature;
    const mark = data.marks[id];
    const centre = shape.bringToFront().getBounds().getCenter();
    const hasBadge = mark && !mark.isNeighbour;
    const dot = { radius: mark ? 4.5 : 2.5, stroke: false, fillColor: colourOf(mark), fillOpacity: 1 };
    const marker = hasBadge ? badge(name, mark, centre) : L.circleMarker(centre, dot);
    for (const layer of [shape, marker.addTo(drawn)]) layer.bindPopup(() => popup(name, mark));
    if (hasBadge) badges.set(String(id), marker);
  }
  placeNames();
  return shapes;
}

function placeNames() {
  const ranked = [...badges.values()].sort((a, b) => b.options.zIndexOffset - a.options.zIndexOffset);
  showNames(ranked.map((marker) => marker.getElement()));
}

function frame(shapes, focus) {
  const layers = shapes.getLayers();
  const chosen = layers.find((shape) => shape.feature.properties.name === focus);
  const view = { padding: [36, 36], maxZoom: 8, animate: false };
  if (layers.length) map.fitBounds((chosen ?? shapes).getBounds(), view);
}

// Pointing at a row lights its badge, and pointing at a badge lights its rows.
function light(areaId) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  badges.get(areaId)?.getElement().classList.add("lit");
  for (const row of document.querySelectorAll(`[data-area="${areaId}"]`)) row.classList.add("lit");
}

function areaAt(target) {
  const badge = target.closest(".badge");
  const marked = badge && [...badges].find(([, marker]) => marker.getElement() === badge);
  return marked?.[0] ?? target.closest("[data-area]")?.dataset.area;
}

const map = L.map(container, { maxZoom: 12, zoomSnap: 0.25, zoomControl: false }).setView([30, 0], 2);
L.control.zoom({ zoomInTitle: settings.words.zoomIn, zoomOutTitle: settings.words.zoomOut }).addTo(map);
const drawn = L.layerGroup().addTo(map);
const badges = new Map();
const background = addBackground();
const backdrop = settings.backdrop ? await fetched(settings.backdrop) : [];
let focus = settings.focus;

map.on("zoomend", placeNames);
frame(draw(read()), focus);
for (const name of ["mouseover", "focusin"]) {
  document.addEventListener(name, ({ target }) => light(areaAt(target)));
}
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (!target.querySelector("#map-data")) return;
  const data = read();
  const shapes = draw(data);
  if (data.focus !== focus) frame(shapes, (focus = data.focus));
});
await background;
container.dataset.ready = "";
