// The map of areas. Text from the server is only ever set as text, never as HTML.

const data = JSON.parse(document.getElementById("map-data").textContent);
const container = document.getElementById("map");

// The least mu_max of each colour. Lightness alone tells them apart.
const SCALE = [
  { from: 20, colour: "#7f1d1d", label: "20 or more" },
  { from: 8, colour: "#d9541e", label: "8 to 20" },
  { from: -Infinity, colour: "#f6b042", label: "under 8" },
];
const QUIET = "#7c8b96";

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function colourOf(area) {
  return area.count ? SCALE.find((step) => area.mu_max >= step.from).colour : QUIET;
}

function popup(area) {
  const query = new URLSearchParams(location.search);
  query.set("area", area.name);
  query.delete("page");
  const items = area.events.map((event) =>
    element("li", {}, element("a", { href: event.url, dir: "auto" }, event.title), event.start),
  );
  const footer = area.count
    ? element("a", { href: `/?${query}` }, `List all ${area.count}`)
    : "Nothing unusual for this choice.";
  const heading = element("strong", {}, area.name);
  return element("div", { className: "popup" }, heading, element("ul", {}, ...items), footer);
}

// A badge keeps a small area visible, and reachable by keyboard, at any zoom.
function badge(area, centre) {
  const size = area.count ? 26 : 10;
  const face = element("span", {}, area.count ? String(area.count) : "");
  face.style.background = colourOf(area);
  face.style.color = area.mu_max >= 8 ? "#fff" : "#1c2830";
  const html = element("div", {}, face, element("b", {}, area.count ? area.name : ""));
  const icon = L.divIcon({ html, className: "badge", iconSize: [size, size] });
  return L.marker(centre, { icon, title: `${area.name}: ${area.count}` });
}

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

// Puts each badge's name, in order, on a side where it covers no badge or name; else hides it.
function showNames(badges) {
  const taken = badges.map((badge) => badge.getBoundingClientRect());
  for (const name of badges.map((badge) => badge.querySelector("b"))) {
    const side = ["right", "left", "above", "below"].find((side) => {
      name.className = side;
      return !taken.some((box) => overlap(box, name.getBoundingClientRect()));
    });
    name.className = side ?? "";
    if (side) taken.push(name.getBoundingClientRect());
  }
}

function legend() {
  const rows = [...SCALE, { colour: QUIET, label: "no alarm" }].map((step) => {
    const swatch = element("i", {});
    swatch.style.background = step.colour;
    return element("li", {}, swatch, step.label);
  });
  const control = L.control({ position: "bottomleft" });
  const heading = "Strongest rise (mu_max)";
  control.onAdd = () => element("div", { className: "legend" }, heading, element("ul", {}, ...rows));
  return control;
}

// Outlines lie under the tiles, so the map stays readable where tiles are blocked.
async function addBackground(map) {
  map.createPane("outlines").style.zIndex = 150;
  if (data.tiles) {
    const attribution = '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a>';
    L.tileLayer(data.tiles, { attribution, referrerPolicy: "strict-origin" }).addTo(map);
  }
  const outlines = await (await fetch(data.outlines)).json();
  L.geoJSON(outlines, {
    renderer: L.canvas({ pane: "outlines" }),
    interactive: false,
    attribution: "Natural Earth, GeoNames",
    style: { color: "#b3bfc7", weight: 1, fillColor: "#f7f6f1", fillOpacity: 1 },
  }).addTo(map);
  container.dataset.ready = "";
}

const map = L.map(container, { maxZoom: 12, zoomSnap: 0.5 }).setView([30, 0], 2);
const shapes = L.geoJSON(data.areas, {
  style: ({ properties }) => ({ color: colourOf(properties), weight: 1.5, fillOpacity: 0.3 }),
}).addTo(map);

const layers = shapes.getLayers();
const named = [];
for (const shape of layers) {
  const area = shape.feature.properties;
  const marker = badge(area, shape.getBounds().getCenter()).addTo(map);
  for (const layer of [shape, marker]) layer.bindPopup(() => popup(area));
  if (area.count) named.push({ marker, muMax: area.mu_max });
}
named.sort((a, b) => b.muMax - a.muMax);
named.forEach(({ marker }, rank) => marker.setZIndexOffset(100 * (named.length - rank)));
map.on("zoomend", () => showNames(named.map(({ marker }) => marker.getElement())));

const focus = layers.find((shape) => shape.feature.properties.name === data.focus);
const view = { padding: [40, 40], maxZoom: 8, animate: false };
if (layers.length) map.fitBounds((focus ?? shapes).getBounds(), view);
map.fire("zoomend");
if ("legend" in container.dataset) legend().addTo(map);
addBackground(map);
