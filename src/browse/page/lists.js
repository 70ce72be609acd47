// The filters, and the list of the facts that pass them.

import { badges, counted, element, inline } from "./elements.js";
import { HOME, hrefOf } from "./route.js";
import { isWithin, KINDS, matching, VIEWS } from "./store.js";

/** @typedef {import("./route.js").Route} Route */
/** @typedef {import("./store.js").Fact} Fact */

const MOST_TAGS = 12;
const MOST_FOLDERS = 200;
const EXCERPT_CHARS = 320;

/**
 * How many facts have each value.
 * @param {Fact[]} facts
 * @param {(fact: Fact) => string[]} valuesOf
 */
function tally(facts, valuesOf) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const fact of facts) {
    for (const value of new Set(valuesOf(fact))) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return counts;
}

/**
 * A link that sets one filter, or clears it if it is set.
 * @param {Route} route
 * @param {keyof Route} filter
 * @param {string} value
 * @param {Node | string} label
 * @param {number} count
 */
function choice(route, filter, value, label, count) {
  const isChosen = route[filter] === value;
  const attributes = {
    href: hrefOf({ ...route, id: "", [filter]: isChosen ? "" : value }),
    "aria-current": String(isChosen),
    "data-key": `${filter}:${value}`,
  };
  return element("a", attributes, element("span", {}, label), element("small", {}, count.toLocaleString("en")));
}

/**
 * The top folders, and those directly below the chosen one or above it.
 * @param {Route} route
 */
function folderChoices(route) {
  const ancestry = (/** @type {string} */ folder) =>
    folder.split("/").map((_, depth, steps) => steps.slice(0, depth + 1).join("/"));
  const counts = tally(matching({ ...route, folder: "" }), (fact) => fact.folders.flatMap(ancestry));
  const isUnfolded = (/** @type {string} */ folder) =>
    !folder.includes("/") || isWithin(route.folder, folder.slice(0, folder.lastIndexOf("/")));
  // With the slash sorted first, `src/a` comes between `src` and `src-old`.
  const key = (/** @type {string} */ folder) => folder.replaceAll("/", "\0");
  const folders = [...counts.keys()].filter(isUnfolded).toSorted((one, other) => (key(one) < key(other) ? -1 : 1));
  return folders.slice(0, MOST_FOLDERS).map((folder) => {
    const steps = folder.split("/");
    const label = folder === "." ? "Top-level files" : `${steps.at(-1)}/`;
    const link = choice(route, "folder", folder, label, counts.get(folder) ?? 0);
    link.style.setProperty("--depth", String(steps.length - 1));
    return link;
  });
}

/**
 * Each count says how many facts choosing it would list.
 * @param {Route} route
 */
export function filterGroups(route) {
  const kinds = tally(matching({ ...route, kind: "" }), (fact) => [fact.kind]);
  const tags = [...tally(matching({ ...route, tag: "" }), (fact) => fact.tags)];
  const kindChoice = (/** @type {string} */ kind) =>
    choice(route, "kind", kind, element("span", { class: `kind ${kind}` }, kind), kinds.get(kind) ?? 0);
  const groups = {
    Show: VIEWS.map(({ name, title }) => choice(route, "view", name, title, matching({ ...route, view: name }).length)),
    Kind: KINDS.filter((kind) => kinds.has(kind)).map(kindChoice),
    Folder: folderChoices(route),
    Tag: tags
      .toSorted(([, one], [, other]) => other - one)
      .slice(0, MOST_TAGS)
      .map(([tag, count]) => choice(route, "tag", tag, tag, count)),
  };
  return Object.entries(groups)
    .filter(([, links]) => links.length > 0)
    .map(([title, links]) => element("section", {}, element("h2", {}, title), ...links));
}

/**
 * How many facts are listed, and a link to take off each filter.
 * @param {Route} route
 * @param {number} count
 */
export function summary(route, count) {
  const view = VIEWS.find(({ name }) => name === route.view);
  const labels = { view: route.view && view?.title, kind: route.kind, folder: route.folder, tag: route.tag };
  const chips = Object.entries(labels).map(([filter, label]) => {
    const attributes = { class: "chip", href: hrefOf({ ...route, [filter]: "" }), "aria-label": `Remove ${label}` };
    return label && element("a", attributes, `${label} ×`);
  });
  return element("p", {}, counted(count, "fact"), ...chips);
}

/** @param {boolean} hasFacts */
export function nothingListed(hasFacts) {
  const advice = hasFacts
    ? ["No fact matches. ", element("a", { href: hrefOf(HOME) }, "Clear the search and the filters")]
    : inline("There are no facts yet. Record one with `git memory add`.");
  return element("p", { class: "empty" }, ...advice);
}

/**
 * The start of `text`, or the place of its first match if that is further on.
 * @param {string} text
 * @param {string[]} words
 */
function excerpt(text, words) {
  const match = words.length > 0 ? text.toLowerCase().indexOf(words[0]) : 0;
  const start = match > 100 ? text.lastIndexOf(" ", match - 40) + 1 : 0;
  const shown = text.slice(start, start + EXCERPT_CHARS);
  // A row has no bold type or links. The stars of a glob are not around a word.
  const plain = shown
    .replaceAll(/(?<![\w/])\*\*(\w[^*]*)\*\*/g, "$1")
    .replaceAll(/\[([^\]]+)\]\(https?:[^)]*\)/g, "$1");
  return (start > 0 ? "… " : "") + plain;
}

/**
 * @param {Fact} fact
 * @param {Route} route
 * @param {string[]} words
 */
export function row(fact, route, words) {
  return element(
    "a",
    { class: "row", href: hrefOf({ ...route, id: fact.id }), "data-key": fact.id },
    element("div", { class: "meta" }, ...badges(fact), element("time", {}, fact.day)),
    element("p", {}, ...inline(excerpt(fact.text, words), words)),
  );
}
