// The timeline sets the filter's dates: drag across the bars for a span, or slide day by day.

const DAY_MS = 86_400_000;
const form = document.getElementById("filters");
const slider = document.getElementById("day-slider");
const strip = document.getElementById("timeline");
const first = Date.parse(slider.dataset.firstDay);
const days = Number(slider.max) + 1;
const names = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "long", timeZone: "UTC" });

const dayAt = (index) => new Date(first + index * DAY_MS);

function indexAt({ clientX }) {
  const box = strip.getBoundingClientRect();
  return Math.max(0, Math.min(days - 1, Math.floor(((clientX - box.left) / box.width) * days)));
}

function mark(from, to) {
  const chosen = strip.querySelector(".chosen");
  chosen.setAttribute("x", Math.min(from, to));
  chosen.setAttribute("width", Math.abs(to - from) + 1);
}

function choose(from, to) {
  mark(from, to);
  form.elements.since.value = dayAt(Math.min(from, to)).toISOString().slice(0, 10);
  form.elements.until.value = dayAt(Math.max(from, to)).toISOString().slice(0, 10);
  showSlider();
  htmx.trigger(form, "scrub");
}

function showSlider() {
  const until = Date.parse(form.elements.until.value);
  slider.value = Number.isNaN(until) ? days - 1 : (until - first) / DAY_MS;
  slider.setAttribute("aria-valuetext", names.format(dayAt(slider.valueAsNumber)));
}

let anchor = null;
strip.addEventListener("pointerdown", (event) => {
  strip.setPointerCapture(event.pointerId);
  mark((anchor = indexAt(event)), anchor);
});
strip.addEventListener("pointermove", (event) => anchor !== null && mark(anchor, indexAt(event)));
strip.addEventListener("pointerup", (event) => anchor !== null && choose(anchor, indexAt(event)));
strip.addEventListener("lostpointercapture", () => (anchor = null));
slider.addEventListener("input", () => choose(slider.valueAsNumber, slider.valueAsNumber));
form.addEventListener("change", showSlider);
showSlider();
