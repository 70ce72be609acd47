// The facts, and which of them a route asks for. `data.rs` has the same types.

/**
 * @typedef {object} Fact
 * @property {string} id
 * @property {string} short
 * @property {string} kind
 * @property {"accepted" | "proposed" | "rejected"} status
 * @property {string} text
 * @property {string | null} html
 * @property {string | null} day
 * @property {boolean} pinned
 * @property {boolean} local
 * @property {string[]} tags
 * @property {string[]} sources
 * @property {string[]} folders
 * @property {string | null} quote
 * @property {string[]} successors
 * @property {string[]} replaces
 * @property {[string, string][]} fields
 * @property {"stale" | "suspect" | "moved" | "unknown" | "changed" | null} drift
 * @property {{sentence: string, was: string | null, now: string | null}[]} reasons
 */

/**
 * @typedef {object} Page
 * @property {string} name
 * @property {string | null} commit
 * @property {string} made
 * @property {string | null} overview
 * @property {number | null} overviewBehind
 * @property {string[]} problems
 * @property {Fact[]} facts
 */

/** @typedef {{view: string, q: string, kind: string, folder: string, tag: string}} Filters */

/** @type {Page} */
export const page = JSON.parse(document.getElementById("data")?.textContent ?? "");

export const KINDS = ["overview", "contract", "constraint", "decision", "gotcha", "question"];
/** From the worst. */
const ALERTS = ["stale", "suspect", "moved"];

/** @param {Fact} fact */
export const isLive = (fact) => fact.status === "accepted" && fact.successors.length === 0;
/** @param {Fact} fact */
export const isWaiting = (fact) => fact.status === "proposed";
/** @param {Fact} fact */
export const hasAlert = (fact) => ALERTS.includes(fact.drift ?? "");

/** @type {{name: string, title: string, admits: (fact: Fact) => boolean}[]} */
export const VIEWS = [
  { name: "", title: "All current", admits: (fact) => isLive(fact) || isWaiting(fact) },
  { name: "waiting", title: "Waiting for review", admits: isWaiting },
  { name: "drifted", title: "Drifted", admits: (fact) => isLive(fact) && hasAlert(fact) },
  { name: "pinned", title: "Pinned", admits: (fact) => isLive(fact) && fact.pinned },
  { name: "history", title: "Superseded or rejected", admits: (fact) => !isLive(fact) && !isWaiting(fact) },
];

/**
 * The heading that a fact is listed under, and its place among them.
 * @param {Fact} fact
 */
export function sectionOf(fact) {
  if (isWaiting(fact)) return { rank: 0, title: "Waiting for review" };
  if (!isLive(fact)) return { rank: 6, title: "Superseded or rejected" };
  if (hasAlert(fact)) return { rank: 1 + ALERTS.indexOf(fact.drift ?? ""), title: "Drifted" };
  return fact.pinned ? { rank: 4, title: "Pinned" } : { rank: 5, title: "Newest first" };
}

const ordered = page.facts
  .map((fact) => ({ fact, rank: sectionOf(fact).rank }))
  .toSorted((one, other) => one.rank - other.rank)
  .map(({ fact }) => fact);

const byId = new Map(page.facts.map((fact) => [fact.id, fact]));

/**
 * The fact with this id, or with this short id.
 * @param {string} id
 */
export function find(id) {
  return byId.get(id) ?? page.facts.find((fact) => fact.short === id);
}

/** @type {Map<Fact, string>} */
const haystacks = new Map();

/**
 * All that a search looks in. It is made on the first search, so that the page opens sooner.
 * @param {Fact} fact
 */
function haystack(fact) {
  let text = haystacks.get(fact);
  if (text === undefined) {
    const values = fact.fields.map(([, value]) => value);
    text = [fact.text, fact.id, fact.kind, ...fact.tags, ...fact.sources, ...values].join("\n").toLowerCase();
    haystacks.set(fact, text);
  }
  return text;
}

/**
 * The words of a search. Words in quotes count as one.
 * @param {string} query
 */
export function wordsOf(query) {
  return [...query.toLowerCase().matchAll(/"([^"]+)"|([^\s"]+)/g)].map((found) => found[1] ?? found[0]);
}

/**
 * Whether `folder` is `ancestor` or below it.
 * @param {string} folder
 * @param {string} ancestor
 */
export const isWithin = (folder, ancestor) => folder === ancestor || folder.startsWith(`${ancestor}/`);

/**
 * The facts that pass all of `filters`, in the order in which they are listed.
 * @param {Filters} filters
 */
export function matching({ view, q, kind, folder, tag }) {
  const { admits } = VIEWS.find(({ name }) => name === view) ?? VIEWS[0];
  const words = wordsOf(q);
  return ordered.filter(
    (fact) =>
      admits(fact) &&
      (!kind || fact.kind === kind) &&
      (!tag || fact.tags.includes(tag)) &&
      (!folder || fact.folders.some((own) => isWithin(own, folder))) &&
      words.every((word) => haystack(fact).includes(word)),
  );
}

/**
 * The facts that `fact` replaced and that replaced it, however far removed, oldest first.
 * @param {Fact} fact
 */
export function chainOf(fact) {
  const chain = new Set([fact]);
  // A set also visits what is added during the loop, and a circle adds nothing twice.
  for (const member of chain) {
    for (const other of page.facts) {
      if (member.successors.includes(other.id) || other.successors.includes(member.id)) chain.add(other);
    }
  }
  return page.facts.filter((member) => chain.has(member)).toReversed();
}
