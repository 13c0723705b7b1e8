// Keeps the user's work in this browser. Each value has its own key, so that a second tab
// overwrites only what is changed in it.

const PREFIX = "spacy-hmm-tagger.";
// What the browser refused, because its storage is full or turned off. It lasts until a reload.
const unkept = new Map();

export function recall(key) {
  if (unkept.has(key)) return unkept.get(key);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

export function keep(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unkept.delete(key);
  } catch {
    unkept.set(key, value);
  }
  document.getElementById("not-kept").hidden = !unkept.size;
}

/** Give a control's property its kept value, and keep each new one. */
export function bind(control, property, event = "input") {
  control[property] = recall(control.id) ?? control[property];
  control.addEventListener(event, () => keep(control.id, control[property]));
}
