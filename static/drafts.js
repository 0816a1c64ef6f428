// Keeps what is typed in any POST form until the server has accepted that form, and puts it back
// whenever the form is shown again: after a reload, another form's Save, a refusal or a sign-in.
//
// Drafts are in the tab's own storage, encrypted with a key that only their author's pages carry.
// Passwords and files are never kept. The server's part is eventsite/dashboard/submitting/drafts.py.

const FIELDS = "textarea[name], select[name], input[name]:not([type=hidden], [type=password], [type=file])";
const PREFIX = "draft ";

const author = document.querySelector("meta[name=draft-key]");
const bytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
const text = (buffer) => btoa(Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join(""));
const random = (length) => crypto.getRandomValues(new Uint8Array(length));

// By slot: { id, values, seen }. `values` has only the fields that the person changed.
const drafts = new Map();
let key;
let writing = Promise.resolve();

const fieldsOf = (form) => [...form.elements].filter((field) => field.matches(FIELDS));
const named = (form, name) => fieldsOf(form).filter((field) => field.name === name);
const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const seenIn = (form) => form.querySelector("input[name=seen]");
const isKept = (form) => form?.getAttribute("method") === "post";

// Forms with one address are told apart by their ids, or by the names of their first fields.
function slotOf(form) {
  const { pathname } = new URL(form.getAttribute("action") ?? "", location.href);
  return `${PREFIX}${author.dataset.person} ${pathname} ${form.getAttribute("id") ?? fieldsOf(form)[0]?.name}`;
}

function valuesOf(form, name) {
  return named(form, name).flatMap((field) => {
    if (field.options) return [...field.selectedOptions].map((option) => option.value);
    return isTick(field) && !field.checked ? [] : [field.value];
  });
}

function fill(form, name, values) {
  for (const field of named(form, name)) {
    if (isTick(field)) field.checked = values.includes(field.value);
    else if (!field.options) field.value = values[0] ?? "";
    else for (const option of field.options) option.selected = values.includes(option.value);
  }
}

function store(slot, draft) {
  drafts.set(slot, draft);
  const plain = new TextEncoder().encode(JSON.stringify(draft));
  writing = writing
    .then(async () => {
      const iv = random(12);
      const sealed = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await key, plain);
      if (drafts.has(slot)) sessionStorage.setItem(slot, [draft.id, text(iv), text(sealed)].join(" "));
    })
    .catch(console.warn); // The storage is full or forbidden.
}

async function read(slot) {
  const [, iv, sealed] = sessionStorage.getItem(slot).split(" ");
  const plain = await crypto.subtle.decrypt({ name: "AES-GCM", iv: bytes(iv) }, await key, bytes(sealed));
  return JSON.parse(new TextDecoder().decode(plain));
}

function drop(slot) {
  drafts.delete(slot);
  sessionStorage.removeItem(slot);
}

const storedSlots = () => Object.keys(sessionStorage).filter((slot) => slot.startsWith(PREFIX));

function dropSaved() {
  for (const slot of storedSlots()) {
    const receipt = `saved_${sessionStorage.getItem(slot).split(" ")[0]}=`;
    if (!document.cookie.includes(receipt)) continue;
    drop(slot);
    document.cookie = `${receipt}; path=/; max-age=0`;
  }
}

function note({ target: { form, name }, target }) {
  if (!isKept(form) || !target.matches(FIELDS)) return;
  const slot = slotOf(form);
  const id = Array.from(random(8), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const draft = drafts.get(slot) ?? { id, values: {} };
  draft.values[name] = valuesOf(form, name);
  store(slot, { ...draft, seen: seenIn(form)?.value });
}

async function putBack(form) {
  const slot = slotOf(form);
  if (!sessionStorage.getItem(slot)) return;
  const draft = await read(slot).catch(() => drop(slot));
  if (!draft || drafts.has(slot)) return;
  const seen = seenIn(form);
  if (seen?.hasAttribute("data-merged") && seen.value !== draft.seen) {
    // The server has merged the draft with another person's change, and its version is the newer.
    for (const name in draft.values) draft.values[name] = valuesOf(form, name);
    return store(slot, { ...draft, seen: seen.value });
  }
  const differing = Object.keys(draft.values).filter(
    (name) => JSON.stringify(draft.values[name]) !== JSON.stringify(valuesOf(form, name)),
  );
  drafts.set(slot, draft);
  if (!differing.length) return;
  // It was typed over an older version, perhaps, which the server must know in order to merge it.
  if (seen) seen.value = draft.seen;
  for (const name of differing) fill(form, name, draft.values[name]);
  for (const type of ["input", "change"]) named(form, differing[0])[0]?.dispatchEvent(new Event(type, { bubbles: true }));
  announce(form, slot);
}

function announce(form, slot) {
  const notice = document.getElementById("draft-notice").content.firstElementChild.cloneNode(true);
  notice.querySelector("button").addEventListener("click", () => {
    drop(slot);
    location.replace(location.pathname + location.search);
  });
  form.before(notice);
  for (let fold = form.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// The server names the draft again, in a cookie, once it has accepted the form.
function nameDraft({ target: form }) {
  if (form.matches("[data-forgets-drafts]")) storedSlots().forEach(drop);
  const draft = isKept(form) && drafts.get(slotOf(form));
  if (!draft) return;
  form.querySelector("input[name=draft]")?.remove();
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "draft", value: draft.id }));
}

// Browsers encrypt only for HTTPS and for this machine's own addresses.
if (author && crypto.subtle) {
  const secret = Uint8Array.from(author.content.match(/../g), (pair) => parseInt(pair, 16));
  key = crypto.subtle.importKey("raw", secret, "AES-GCM", false, ["encrypt", "decrypt"]);
  dropSaved();
  for (const form of [...document.forms].filter(isKept)) {
    // The browser's own memory of fields would show them to whoever goes Back, signed in as anyone.
    if (!form.querySelector("[type=password]")) form.setAttribute("autocomplete", "off");
    putBack(form);
  }
  for (const type of ["input", "change"]) document.addEventListener(type, note);
  document.addEventListener("submit", nameDraft, true);
  document.addEventListener("htmx:afterRequest", dropSaved);
}
