// Small parts that the lists and the panels share. Text always goes in as text.

import { hasAlert } from "./store.js";

/** @typedef {import("./store.js").Fact} Fact */
/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(name, attributes, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  for (const child of children) {
    if (child) made.append(child);
  }
  return made;
}

/**
 * An element of the template.
 * @param {string} id
 */
export function part(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

/**
 * "1 fact", "2,000 facts".
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/**
 * A fact's kind, and whatever sets it apart.
 * @param {Fact} fact
 */
export function badges(fact) {
  const marks = [
    fact.status !== "accepted" && fact.status,
    fact.successors.length > 0 && "superseded",
    hasAlert(fact) && fact.drift,
    fact.pinned && "pinned",
    fact.local && "local",
  ];
  return [
    element("span", { class: `kind ${fact.kind}` }, fact.kind),
    ...marks.map((mark) => mark && element("span", { class: `badge ${mark}` }, mark)),
  ];
}

/**
 * `text` with its backticked spans as code, and each of `words` marked.
 * @param {string} text
 * @param {string[]} words
 * @returns {Child[]}
 */
export function inline(text, words = []) {
  const literals = words.map((word) => word.replaceAll(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const pattern = new RegExp(`(${literals.join("|")})`, "i");
  const marked = (/** @type {string} */ piece) =>
    words.length === 0 ? [piece] : piece.split(pattern).map((bit, at) => (at % 2 ? element("mark", {}, bit) : bit));
  return text
    .split(/`([^`]+)`/)
    .flatMap((piece, at) => (at % 2 ? element("code", {}, ...marked(piece)) : marked(piece)));
}

/**
 * A fact's text, rendered. `markdown.rs` has made its HTML harmless.
 * @param {Fact} fact
 */
export function prose(fact) {
  const made = element("div", { class: "prose" });
  if (fact.html === null) made.append(element("p", {}, fact.text));
  else made.innerHTML = fact.html;
  return made;
}

let toastTimer = 0;

/** @param {string} message */
function toast(message) {
  part("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => part("toast").replaceChildren(), 2000);
}

/**
 * A button that copies `text`.
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  const code = element("code", {}, text);
  const button = element("button", { type: "button", class: "copy" }, element("span", {}, label), code);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      toast(`Copied: ${text}`);
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
      toast("Selected. Press Ctrl+C or ⌘C to copy it.");
    }
  });
  return button;
}
