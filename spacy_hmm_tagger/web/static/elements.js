// Makes elements. Strings only ever become text nodes, never markup.

export const $ = (id) => document.getElementById(id);

export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

export const classes = (...names) => names.filter(Boolean).join(" ");
export const hint = (text) => element("p", { className: "hint" }, text);
export const own = (object, key) => (Object.hasOwn(object ?? {}, key) ? object[key] : "");

/** A message's parts, with what it has between backticks as code. */
export function message(text) {
  return text.split(/`([^`\s][^`]*)`/).map((part, i) => (i % 2 ? element("code", {}, part) : part));
}

/** A cell for each side, which `draw` fills. */
export function drawCells(sides, draw) {
  const name = (side) => element("b", { className: "side-name" }, side.name);
  return sides.map((side, i) => element("div", {}, name(side), draw(side, i)));
}
