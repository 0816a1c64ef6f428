// The map of stories. Text from the server is only ever set as text, never as HTML.

const container = document.getElementById("map");
const palette = getComputedStyle(document.documentElement);
const read = () => JSON.parse(document.getElementById("map-data").textContent);
const settings = read();
const BADGE = 26;
// Where a region's label may stand, in pixels from its centre, the nearest first.
const STEPS_ASIDE = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5]
  .flatMap((row) => [0, 1, -1, 2, -2, 3, -3, 4, -4].map((column) => [24 * column, 16 * row]))
  .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font: `600 12px ${palette.fontFamily}` });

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

function listLink({ key, name }) {
  const query = new URLSearchParams(location.search);
  query.set("area", key);
  for (const dropped of ["page", "unplaced"]) query.delete(dropped);
  return element("a", { href: `/?${query}`, dir: "auto" }, name);
}

// Opens the strongest stories of these marks, and a link to the list of each of their places.
function openPopup(point, marks) {
  const stories = marks.flatMap((mark) => mark.stories ?? []).sort((a, b) => b.severity - a.severity);
  const items = stories.slice(0, settings.listed).map((story) =>
    element("li", {}, element("a", { href: `/events/${story.id}/`, dir: "auto" }, story.title), story.days),
  );
  const links = marks.flatMap((mark, index) => [index ? " · " : " ", listLink(mark)]);
  const footer = element("p", {}, settings.words.list, ...links);
  const content = element("div", { className: "popup", dir: document.dir }, element("ul", {}, ...items), footer);
  const { x, y } = map.getSize();
  map.openPopup(content, point, { maxWidth: Math.min(300, x - 70), maxHeight: y - 80, offset: [0, -6] });
}

function countOf(marks) {
  return marks.reduce((sum, mark) => sum + mark.ids.length, 0);
}

// A town's badge is a disc. A region's or country's is a label on its shading.
function badge({ marks, point }) {
  const [first] = marks;
  const name = marks.length > 1 ? `${first.name} +${marks.length - 1}` : first.name;
  const level = Math.max(...marks.map((mark) => mark.level));
  const face = element("span", { className: `level-${level}` }, String(countOf(marks)));
  const html = element("div", {}, face, element("b", {}, name));
  const icon = L.divIcon({ html, className: first.outline ? "badge wide" : "badge", iconSize: [BADGE, BADGE] });
  const marker = L.marker(point, { icon, title: `${name}: ${countOf(marks)}` });
  marker.on("click", () => openPopup(point, marks));
  return marker.on("keypress", ({ originalEvent }) => originalEvent.key === "Enter" && openPopup(point, marks));
}

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

// The room that a mark's badge needs at this point, with space for a count of the places it takes in.
function roomFor(mark, { x, y }) {
  const across = mark.outline ? pen.measureText(`${mark.name} +00`).width / 2 + 22 : BADGE / 2 + 2;
  return { left: x - across, right: x + across, top: y - BADGE / 2 - 2, bottom: y + BADGE / 2 + 2 };
}

// Groups the marks so that no badge covers another. Towns go first, strongest first, and one with no
// room joins the badge in its way. A region's label stands for no spot, so it steps aside or, in a
// crowd, joins another region's.
function group(marks) {
  const groups = [];
  for (const mark of marks.toSorted((a, b) => Boolean(a.outline) - Boolean(b.outline))) {
    const inTheWay = (spot) => groups.find(({ room }) => overlap(room, roomFor(mark, spot)));
    const own = map.project(mark.point);
    const away = inTheWay(own)?.marks[0].point[0] < mark.point[0] ? -1 : 1;
    const spots = mark.outline ? STEPS_ASIDE.map(([x, y]) => own.add([x, y * away])) : [own];
    const free = spots.find((spot) => !inTheWay(spot));
    if (free) groups.push({ marks: [mark], point: map.unproject(free), room: roomFor(mark, free) });
    else (spots.map(inTheWay).find(({ marks }) => marks[0].outline) ?? inTheWay(own)).marks.push(mark);
  }
  return groups;
}

// Puts each town's name, in order, on a side where it covers no badge or name; else hides it.
function showNames(elements) {
  const taken = elements.map((badge) => badge.getBoundingClientRect());
  for (const name of elements.slice(0, 60).flatMap((badge) => [...badge.querySelectorAll(".badge:not(.wide) b")])) {
    const side = ["right", "left", "above", "below"].find((side) => {
      name.className = side;
      return !taken.some((box) => overlap(box, name.getBoundingClientRect()));
    });
    name.className = side ?? "";
    if (side) taken.push(name.getBoundingClientRect());
  }
}

function drawBadges() {
  badgeLayer.clearLayers();
  badges = group(shown.marks).map((each) => ({ ...each, node: badge(each).addTo(badgeLayer).getElement() }));
  showNames(badges.map(({ node }) => node));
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

// An area is shaded where a story's count rose at its own place, and not where it was only talked of.
function drawAreas() {
  const areas = L.geoJSON([...backdrop, ...shown.features], { pane: "areas", renderer: areaRenderer });
  for (const area of areas.getLayers()) {
    const { id, properties: { name } } = area.feature;
    const near = area.getBounds().pad(0.5);
    const mark = shown.marks.find((mark) => mark.areas.includes(id) && !mark.outline && near.contains(mark.point));
    area.setStyle({ color: colourOf(mark), weight: 1, fillOpacity: mark ? 0.25 : 0.1 });
    if (!mark && name === shown.focus) area.setStyle({ color: palette.getPropertyValue("--accent"), weight: 2, fillOpacity: 0.25 });
    area.on("click", ({ latlng }) => openPopup(latlng, [mark ?? { key: name, name }]));
  }
  return areas.addTo(shapeLayer);
}

// Shades each region and country, the smallest on top, and returns the bounds of each one's mainland.
async function drawOutlines(data) {
  const marks = data.marks.filter((mark) => mark.outline);
  for (const { outline } of marks) outlines[outline] ??= fetched(outline).catch(() => null);
  const shapes = await Promise.all(marks.map(({ outline }) => outlines[outline]));
  if (data !== shown) return [];
  const span = (bounds) => (bounds.getEast() - bounds.getWest()) * (bounds.getNorth() - bounds.getSouth());
  const drawn = marks.flatMap((mark, index) => {
    if (!shapes[index]) return [];
    const style = { color: colourOf(mark), weight: 1, opacity: 0.6, fillOpacity: 0.13 };
    const layer = L.geoJSON(shapes[index], { pane: "regions", style });
    const parts = shapes[index].coordinates.map(([ring]) => L.latLngBounds(L.GeoJSON.coordsToLatLngs(ring)));
    const home = parts.find((part) => part.contains(mark.point) && span(part) > 0.1 * Math.max(...parts.map(span)));
    layer.on("click", ({ latlng }) => openPopup(latlng, [mark]));
    return { layer, bounds: home ?? parts.reduce((a, b) => (span(a) > span(b) ? a : b)) };
  });
  for (const { layer } of drawn.sort((a, b) => span(b.bounds) - span(a.bounds))) layer.addTo(shapeLayer);
  return drawn.map(({ bounds }) => bounds);
}

// Fits the view to the stories, or to the areas if there are none.
function frame(areas, regions) {
  const bounds = L.latLngBounds(shown.marks.map((mark) => mark.point));
  for (const region of regions) bounds.extend(region);
  const focus = areas.getLayers().find((area) => area.feature.properties.name === shown.focus);
  if (focus || !bounds.isValid()) bounds.extend((focus ?? areas).getBounds());
  const maxZoom = container.closest(".small-map") && shown.marks.length ? 8 : focus && !shown.marks.length ? 14 : 10;
  if (bounds.isValid()) map.fitBounds(bounds, { padding: [60, 36], maxZoom, animate: false });
}

// The view stays put while only days or words are chosen, unless that leaves nothing in sight.
async function draw(data) {
  const inSight = (mark) => map.getBounds().contains(mark.point);
  const moves = data.focus !== shown?.focus || !shown || (data.marks.length && !data.marks.some(inSight));
  shown = data;
  map.closePopup();
  shapeLayer.clearLayers();
  const areas = drawAreas();
  if (moves) frame(areas, []);
  drawBadges();
  const regions = await drawOutlines(data);
  if (moves && regions.length) frame(areas, regions);
}

// Pointing at a row lights its badge, and pointing at a badge lights its rows.
function light(target) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const row = target.closest("[data-event]");
  const has = ({ marks }, row) => marks.some((mark) => mark.ids.includes(Number(row.dataset.event)));
  const badge = badges.find((each) => (row ? has(each, row) : each.node.contains(target)));
  if (!badge) return;
  const rows = row ? [row] : [...document.querySelectorAll("[data-event]")].filter((row) => has(badge, row));
  for (const node of [badge.node, ...rows]) node.classList.add("lit");
}

const map = L.map(container, { maxZoom: 14, zoomSnap: 0.25, zoomControl: false }).setView([30, 0], 2);
L.control.zoom({ zoomInTitle: settings.words.zoomIn, zoomOutTitle: settings.words.zoomOut }).addTo(map);
map.createPane("regions").style.zIndex = 380;
map.createPane("areas").style.zIndex = 390;
const shapeLayer = L.layerGroup().addTo(map);
const badgeLayer = L.layerGroup().addTo(map);
const outlines = {};
let shown = null;
let badges = [];
const background = addBackground();
const backdrop = settings.backdrop ? await fetched(settings.backdrop) : [];
// Thousands of shapes are slow as elements. A canvas takes every click, so it is only for those.
const areaRenderer = backdrop.length > 1000 ? L.canvas({ pane: "areas" }) : undefined;

map.on("zoomend", drawBadges);
for (const name of ["mouseover", "focusin"]) document.addEventListener(name, ({ target }) => light(target));
document.addEventListener("htmx:afterSettle", ({ target }) => target.querySelector("#map-data") && draw(read()));
await Promise.all([background, draw(read())]);
container.dataset.ready = "";
