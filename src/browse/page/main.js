// Draws the page for the address, and turns keys into addresses.

import { element, part } from "./elements.js";
import { filterGroups, nothingListed, row, summary } from "./lists.js";
import { factPanel, homePanel } from "./panels.js";
import { currentRoute, HOME, hrefOf } from "./route.js";
import { find, matching, page, sectionOf, wordsOf } from "./store.js";

/** @typedef {import("./route.js").Route} Route */

/** How many rows are drawn at a time. */
const BATCH = 60;
/** The style has the same width. */
const roomy = matchMedia("(width >= 52rem)");
const search = /** @type {HTMLInputElement} */ (part("search"));

/** @type {import("./store.js").Fact[]} */
let listed = [];
/** @type {HTMLElement[]} */
let drawn = [];
/** The address that the list was drawn for. */
let listedFor = "";

function drawMore() {
  const route = currentRoute();
  const words = wordsOf(route.q);
  for (const fact of listed.slice(drawn.length, drawn.length + BATCH)) {
    const { title } = sectionOf(fact);
    if (drawn.length === 0 || title !== sectionOf(listed[drawn.length - 1]).title) {
      part("rows").append(element("h2", {}, title));
    }
    drawn.push(part("rows").appendChild(row(fact, route, words)));
  }
  part("more").hidden = drawn.length === listed.length;
}

/** @param {Route} route */
function drawList(route) {
  const focused = document.activeElement?.getAttribute("data-key");
  listed = matching(route);
  drawn = [];
  part("filters").replaceChildren(...filterGroups(route));
  part("summary").replaceChildren(summary(route, listed.length));
  part("rows").replaceChildren(listed.length === 0 ? nothingListed(page.facts.length > 0) : "");
  part("results").scrollTop = 0;
  drawMore();
  // Whoever chose a filter by keyboard goes on from there.
  for (const link of part("filters").querySelectorAll("a")) {
    if (link.dataset.key === focused) link.focus();
  }
}

function draw() {
  const route = currentRoute();
  const fact = route.id ? find(route.id) : undefined;
  const filters = hrefOf({ ...route, id: "" });
  const previous = drawn.find((link) => link.ariaCurrent === "true");
  if (filters !== listedFor) drawList(route);
  listedFor = filters;
  if (search.value !== route.q) search.value = route.q;
  for (const [at, link] of drawn.entries()) link.ariaCurrent = String(listed[at] === fact);
  document.body.dataset.shows = route.id ? "fact" : filters === hrefOf(HOME) ? "home" : "matches";
  document.title = `${fact ? `${fact.short} · ` : ""}${page.name} · memory`;
  part("panel").replaceChildren(route.id ? factPanel(route) : homePanel(roomy.matches));
  part("panel").scrollTop = 0;
  if (roomy.matches) return;
  // On a narrow screen a fact takes the place of the list.
  if (route.id) {
    part("panel").focus();
    scrollTo(0, 0);
  } else if (previous?.isConnected) {
    previous.focus();
  }
}

/**
 * Goes to a route without a new entry in the history, which every key would otherwise add.
 * @param {Partial<Route>} change
 */
function replaceRoute(change) {
  history.replaceState(null, "", hrefOf({ ...currentRoute(), ...change }));
  draw();
}

/** @param {number} by */
function step(by) {
  const { id } = currentRoute();
  const current = id ? find(id) : undefined;
  const next = Math.max(0, (current ? listed.indexOf(current) : -1) + by);
  if (next >= listed.length) return;
  while (drawn.length <= next) drawMore();
  replaceRoute({ id: listed[next].id });
  drawn[next].focus({ preventScroll: true });
  drawn[next].scrollIntoView({ block: "nearest" });
}

function goBack() {
  const { id, q } = currentRoute();
  if (id) replaceRoute({ id: "" });
  else replaceRoute(q ? { q: "" } : HOME);
}

function focusSearch() {
  if (!roomy.matches) replaceRoute({ id: "" });
  search.focus();
  search.select();
}

/**
 * What a key does where it was pressed, if anything.
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionFor({ key, target }) {
  const [next, previous] = [() => step(1), () => step(-1)];
  if (target === search) {
    const leave = () => (search.value ? replaceRoute({ q: "" }) : search.blur());
    return { ArrowDown: next, Enter: next, Escape: leave }[key];
  }
  const copyFirst = () => part("panel").querySelector("button")?.click();
  // In the panel and among the filters, the arrows scroll.
  const scrolls = target instanceof Element && target.closest("main, nav") !== null;
  /** @type {Record<string, () => void>} */
  const arrows = scrolls ? {} : { ArrowDown: next, ArrowUp: previous };
  return arrows[key] ?? { "/": focusSearch, j: next, k: previous, c: copyFirst, Escape: goBack }[key];
}

document.addEventListener("keydown", (event) => {
  const action = event.ctrlKey || event.metaKey || event.altKey || event.isComposing ? undefined : actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
search.addEventListener("input", () => replaceRoute({ q: search.value, id: "" }));
part("toggle").addEventListener("click", () => {
  part("toggle").ariaExpanded = String(document.body.classList.toggle("filtering"));
});
part("more").addEventListener("click", drawMore);
new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && drawMore()).observe(
  part("more"),
);
window.addEventListener("hashchange", draw);
roomy.addEventListener("change", draw);
draw();
