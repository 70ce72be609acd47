// What the main panel shows: the store at a glance, or one fact.

import { badges, copyButton, counted, element, inline, prose } from "./elements.js";
import { row } from "./lists.js";
import { HOME, hrefOf } from "./route.js";
import { chainOf, find, hasAlert, isLive, isWaiting, page } from "./store.js";

/** @typedef {import("./elements.js").Child} Child */
/** @typedef {import("./route.js").Route} Route */
/** @typedef {import("./store.js").Fact} Fact */

const MOST_PROBLEMS = 20;
const KEYS = { "/": "Search", "j k": "Next and previous fact", c: "Copy the first command", Esc: "Back" };
const DRIFT_TITLES = {
  stale: "Stale: something that it relies on is gone",
  suspect: "Suspect: the code that it describes was rewritten",
  moved: "Moved: a file that it cites was renamed",
  unknown: "Its drift can't be judged",
  changed: "Its files have changed, with no sign against it",
};

/**
 * @param {string} title
 * @param {Child[]} children
 */
const section = (title, ...children) => element("section", {}, element("h3", {}, title), ...children);

/**
 * @param {number} count
 * @param {string} label
 * @param {string} tone
 * @param {Partial<Route>} route
 */
function tile(count, label, tone, route) {
  const attributes = { class: `tile ${count > 0 ? tone : ""}`, href: hrefOf({ ...HOME, ...route }) };
  return element("a", attributes, element("strong", {}, count.toLocaleString("en")), label);
}

/**
 * The live facts by their drift, as a bar and in words.
 * @param {Fact[]} live
 */
function driftBar(live) {
  const levelOf = (/** @type {Fact} */ fact) =>
    fact.drift === null || fact.drift === "changed" ? "sound" : fact.drift;
  const names = {
    sound: "with no alert",
    moved: "moved",
    suspect: "suspect",
    stale: "stale",
    unknown: "can't be judged",
  };
  const bar = element("div", { class: "bar", "aria-hidden": "true" });
  const legend = element("p", { class: "legend" });
  for (const [level, name] of Object.entries(names)) {
    const count = live.filter((fact) => levelOf(fact) === level).length;
    if (count === 0) continue;
    bar.appendChild(element("span", { class: level })).style.flexGrow = String(count);
    legend.append(element("span", { class: `dot ${level}` }, `${count.toLocaleString("en")} ${name}`));
  }
  return [bar, legend];
}

function health() {
  const live = page.facts.filter(isLive);
  const tiles = [
    tile(live.length, "live facts", "", {}),
    tile(page.facts.filter(isWaiting).length, "to review", "proposed", { view: "waiting" }),
    tile(live.filter(hasAlert).length, "drifted", "stale", { view: "drifted" }),
    tile(live.filter((fact) => fact.kind === "question").length, "unanswered", "", { kind: "question" }),
  ];
  return element(
    "section",
    {},
    element("div", { class: "tiles" }, ...tiles),
    ...(live.length > 0 ? driftBar(live) : []),
  );
}

function problems() {
  const listed = page.problems.slice(0, MOST_PROBLEMS).map((problem) => element("li", {}, ...inline(problem)));
  const title = element("h3", {}, `${counted(page.problems.length, "problem")} to mend`);
  return listed.length > 0 && element("section", { class: "callout stale" }, title, element("ul", {}, ...listed));
}

/** @param {boolean} isRoomy Whether the panel has a column of its own, and is not above the list. */
export function homePanel(isRoomy) {
  const overview = page.overview === null ? undefined : find(page.overview);
  const behind = page.overviewBehind ? `, ${counted(page.overviewBehind, "code commit")} behind` : "";
  const needsReview = page.facts.some((fact) => isWaiting(fact) || hasAlert(fact));
  const steps = section(
    "Next steps",
    needsReview && copyButton("Decide on what waits", "git memory review"),
    page.problems.length > 0 && copyButton("List the problems", "git memory check"),
    !overview && copyButton("Draft an overview", "git memory build"),
    copyButton("Look for false facts", "git memory audit"),
    copyButton("Refresh this page", "git memory browse"),
  );
  const keys = Object.entries(KEYS).map(([names, meaning]) =>
    element("span", {}, ...names.split(" ").map((name) => element("kbd", {}, name)), meaning),
  );
  const made = `${page.commit ? `At commit ${page.commit}, on` : "On"} ${page.made}`;
  return element(
    "article",
    {},
    element("div", { class: "title" }, element("h2", {}, "At a glance"), element("span", {}, made)),
    health(),
    problems(),
    overview &&
      element("details", isRoomy ? { open: "" } : {}, element("summary", {}, `Overview${behind}`), prose(overview)),
    isRoomy && steps,
    isRoomy && element("p", { class: "keys" }, ...keys),
  );
}

/** @param {Fact} fact */
function driftOf(fact) {
  if (fact.drift === null) return false;
  const reasons = fact.reasons.map(({ sentence, was, now }) =>
    element(
      "li",
      {},
      ...inline(sentence),
      was !== null && element("del", {}, `− ${was}`),
      now !== null && element("ins", {}, `+ ${now}`),
    ),
  );
  const title = element("h3", {}, DRIFT_TITLES[fact.drift]);
  return element("section", { class: `callout ${fact.drift}` }, title, element("ul", {}, ...reasons));
}

/**
 * Labels and commands, the likeliest first.
 * @param {Fact} fact
 */
function commandsFor(fact) {
  const id = fact.short;
  if (isWaiting(fact)) return { Accept: `accept ${id}`, Reject: `reject ${id}`, Edit: `edit ${id}` };
  if (fact.status === "rejected") return { "Accept after all": `accept ${id}`, Remove: `rm ${id}` };
  if (!isLive(fact)) return { Show: `show ${id}`, Remove: `rm ${id}` };
  const isAboutCode = fact.kind !== "question" && fact.kind !== "overview";
  return {
    ...(fact.drift === "moved" && { "Apply the rename": "drift --fix" }),
    ...(fact.drift !== null && { "It still holds": `verify ${id}`, "See the evidence": `audit ${id}` }),
    ...(fact.local && { "Share it": `accept ${id}` }),
    ...(fact.kind === "question" && { Answer: `add decision --supersedes ${id}` }),
    Edit: `edit ${id}`,
    ...(isAboutCode && { Supersede: `add ${fact.kind} --supersedes ${id}${fact.local ? " --local" : ""}` }),
    ...(fact.pinned ? { Unpin: `unpin ${id}` } : { Pin: `pin ${id}` }),
    Remove: `rm ${id}`,
  };
}

/** @param {Fact} fact */
function fieldsOf(fact) {
  const links = (/** @type {"folder" | "tag"} */ filter, /** @type {string[]} */ values) =>
    values.map((value) => element("a", { class: "chip", href: hrefOf({ ...HOME, [filter]: value }) }, value));
  const folders = fact.folders.filter((folder) => folder !== ".");
  /** @type {[string, Child[]][]} */
  const fields = [
    ["Sources", fact.sources.map((source) => element("code", {}, source))],
    ["Folders", links("folder", folders)],
    ["Tags", links("tag", fact.tags)],
  ];
  for (const [label, value] of fact.fields) fields.push([label, [value]]);
  const list = element("dl", {});
  for (const [label, values] of fields) {
    if (values.length > 0) list.append(element("dt", {}, label), element("dd", {}, ...values));
  }
  return list;
}

/**
 * @param {Fact[]} facts
 * @param {Route} route
 */
function related(facts, route) {
  const rows = facts.map((fact) => {
    const link = row(fact, route, []);
    link.setAttribute("aria-current", String(fact === find(route.id)));
    return link;
  });
  return element("div", { class: "chain" }, ...rows);
}

/** @param {Route} route */
export function factPanel(route) {
  const back = element("a", { class: "back", href: hrefOf({ ...route, id: "" }) }, "← Back");
  const fact = find(route.id);
  if (!fact) {
    const message = `No fact here has the id ${route.id}. It may have been removed, or be newer than this page.`;
    return element("article", {}, back, element("p", { class: "empty" }, message));
  }
  const replaced = fact.replaces.flatMap((id) => find(id) ?? []);
  const chain = chainOf(fact);
  const commands = Object.entries(commandsFor(fact)).map(([label, words]) => copyButton(label, `git memory ${words}`));
  const link = element(
    "a",
    { class: "own", href: hrefOf({ ...HOME, id: fact.id }), title: "This fact's link" },
    `#${fact.short}`,
  );
  return element(
    "article",
    {},
    back,
    element("h2", { class: "meta" }, ...badges(fact), element("time", {}, fact.day), link),
    prose(fact),
    fact.quote !== null && section("Quoted from its source", element("blockquote", {}, fact.quote)),
    driftOf(fact),
    replaced.length > 0 && section("Accepting it would replace", related(replaced, route)),
    fieldsOf(fact),
    chain.length > 1 && section("How it changed, oldest first", related(chain, route)),
    section("Copy a command", ...commands),
  );
}
