//! Merges one fact file entry by entry.

use std::cmp::Ordering;

use super::Sides;
use super::conflict::{Chunk, Markers, Merged, without_conflicts};
use super::lines::merge_lines;
use crate::conflict;
use crate::fact::{Document, Fact, Key, Pattern};
use crate::text::{self, BOM, Eol};

/// Orders two commit names: a descendant or else a later commit is greater. `Equal` if it can't tell.
pub type Later<'a> = &'a dyn Fn(&str, &str) -> Ordering;

/// One version of the file, with LF endings.
struct Version<'a> {
    document: Document<'a>,
    fact: Fact,
}

/// Names an entry in every version: a key in lower case, or a comment with its occurrence.
type Slot = (String, usize);

impl<'a> Version<'a> {
    fn parse(source: &'a str) -> Option<Self> {
        let document = Document::parse(source).ok()??;
        if conflict::first_line(source).is_some() {
            return None;
        }
        let fact = Fact::from_document(&document, "unnamed").ok()?;
        Some(Self { document, fact })
    }

    fn slots(&self) -> Vec<(Slot, &str)> {
        let mut seen = rustc_hash::FxHashMap::default();
        let slots = self.document.entries.iter().map(|entry| {
            let name = entry
                .name()
                .map_or_else(|| entry.raw.to_string(), str::to_lowercase);
            let occurrence = seen
                .entry(name.clone())
                .and_modify(|count| *count += 1)
                .or_insert(0);
            ((name, *occurrence), &*entry.raw)
        });
        slots.collect()
    }

    fn words(&self) -> String {
        text::one_line(&self.fact.text)
    }

    fn is(&self, other: &Self) -> bool {
        let unnamed = |version: &Self| version.document.entry(Key::Id).is_none();
        unnamed(self) || unnamed(other) || self.fact.id.identity() == other.fact.id.identity()
    }

    /// Whether this is `base` with at most a new `verified:`.
    fn only_verifies(&self, base: &Self) -> bool {
        let others = |version: &Self| -> Vec<String> {
            let entries = version
                .document
                .entries
                .iter()
                .filter(|entry| entry.key != Some(Key::Verified));
            entries
                .map(|entry| entry.raw.to_string())
                .chain([version.fact.text.clone()])
                .collect()
        };
        others(self) == others(base)
    }
}

/// Merges three versions of a fact file; the base is empty if both sides added it.
/// A clean result is the same whichever side is ours. `None` if a side is not a readable fact.
pub fn merge_fact(files: Sides<&str>, later: Later, markers: &Markers) -> Option<Merged> {
    let cleaned = files.map(text::clean);
    let (ours, theirs) = (
        Version::parse(&cleaned.ours)?,
        Version::parse(&cleaned.theirs)?,
    );
    let untouched = |file: &str| {
        Some(Merged {
            text: file.into(),
            clean: true,
        })
    };
    if let Some(file) = files.trivial() {
        return untouched(file);
    }
    let settled = without_conflicts(&cleaned.base);
    let base = Version::parse(&cleaned.base).or_else(|| Version::parse(&settled));

    let chunks = if ours.is(&theirs) {
        // The sides are put in an order of their own, so that every tie falls the same way.
        let order = |version: &Version| (version.fact.written(), version.document.to_string());
        let base = base.as_ref().filter(|base| base.is(&ours));
        if order(&ours) <= order(&theirs) {
            merge_versions(base, &ours, &theirs, later)
        } else {
            merge_versions(base, &theirs, &ours, later)
                .into_iter()
                .map(Chunk::swapped)
                .collect()
        }
    } else {
        // Git took the removal of one fact and the addition of another for a rename.
        match &base {
            Some(base) if ours.only_verifies(base) => return untouched(files.theirs),
            Some(base) if theirs.only_verifies(base) => return untouched(files.ours),
            _ => vec![Chunk::Conflict(
                cleaned.as_ref().map(|file| file.to_string()),
            )],
        }
    };
    let mut merged = markers.write(chunks);
    // Two sound changes can add up to no fact, as when each side deletes the line that the other kept.
    // And markers inside a code fence would pass for an example.
    if merged.clean != Version::parse(&merged.text).is_some() {
        merged = markers.write([Chunk::Conflict(
            cleaned.as_ref().map(|file| file.to_string()),
        )]);
    }
    let Merged { text, clean } = merged;
    let eol = files.map(Eol::of).trivial().unwrap_or(Eol::Lf);
    let has_bom = files.map(|file| file.starts_with(BOM)).trivial() == Some(true);
    Some(Merged {
        text: has_bom.then_some(BOM).into_iter().collect::<String>() + &eol.apply(&text),
        clean,
    })
}

/// `first` takes the place of ours.
fn merge_versions(
    base: Option<&Version>,
    first: &Version,
    second: &Version,
    later: Later,
) -> Vec<Chunk> {
    let whole_text = whole_text(base, first, second);
    let body = match whole_text {
        Some(winner) => vec![Chunk::Agreed(winner.document.body.to_string())],
        None => merge_body(base, first, second),
    };
    let agreed: Option<String> = body.iter().map(Chunk::agreed).collect();
    let rules = Rules {
        base,
        first,
        second,
        later,
        whole_text,
        words: agreed.map(|text| text::one_line(&text)),
    };

    let slots = Sides {
        base: base.map(Version::slots).unwrap_or_default(),
        ours: first.slots(),
        theirs: second.slots(),
    };
    let frame = |part: for<'v> fn(&'v Document) -> &'v str| {
        let sides = Sides {
            base: base.map_or("", |base| part(&base.document)),
            ours: part(&first.document),
            theirs: part(&second.document),
        };
        Chunk::Agreed(sides.trivial().unwrap_or(sides.ours).into())
    };
    let mut chunks = vec![frame(|document| &document.open)];
    for slot in slot_order(&slots.ours, &slots.theirs) {
        let raw = slots.as_ref().map(|slots| {
            slots
                .iter()
                .find(|(own, _)| own == slot)
                .map_or("", |(_, raw)| *raw)
        });
        chunks.push(
            rules
                .entry(Key::named(&slot.0), raw)
                .map_or_else(|| Chunk::Conflict(raw.map(String::from)), Chunk::Agreed),
        );
    }
    chunks.push(frame(|document| &document.close));
    chunks.extend(body);
    chunks
}

/// The order of `first`, with each slot that only `second` has after the one that it follows there.
fn slot_order<'a>(first: &'a [(Slot, &str)], second: &'a [(Slot, &str)]) -> Vec<&'a Slot> {
    let mut order: Vec<&Slot> = first.iter().map(|(slot, _)| slot).collect();
    let mut next = 0;
    for (slot, _) in second {
        next = 1 + order
            .iter()
            .position(|known| *known == slot)
            .unwrap_or_else(|| {
                order.insert(next, slot);
                next
            });
    }
    order
}

/// The side whose text stands as it is, where the other's is only what a machine wrote.
fn whole_text<'a>(
    base: Option<&Version>,
    first: &'a Version,
    second: &'a Version,
) -> Option<&'a Version<'a>> {
    if base.is_some_and(|base| base.words() == first.words() || base.words() == second.words()) {
        return None;
    }
    // Without a base, a text that is still what its commit declared is the base.
    let yields = |version: &Version| {
        version.fact.is_derived() || (base.is_none() && version.fact.is_as_declared())
    };
    if yields(first) {
        Some(second)
    } else {
        yields(second).then_some(first)
    }
}

fn merge_body(base: Option<&Version>, first: &Version, second: &Version) -> Vec<Chunk> {
    let bodies = Sides {
        base: base.map_or("", |base| &base.document.body),
        ours: &first.document.body,
        theirs: &second.document.body,
    };
    if let Some(body) = bodies.trivial() {
        return vec![Chunk::Agreed(body.into())];
    }
    let mut texts = bodies.map(|body| format!("{}\n", body.trim()));
    if base.is_none() {
        // After a squash or a cherry-pick both sides have added the fact, and may have appended to it since.
        let opening = |text: &str| {
            text.split("\n\n")
                .next()
                .map(|paragraph| format!("{}\n", paragraph.trim_end()))
        };
        match opening(&texts.ours).filter(|shared| Some(shared) == opening(&texts.theirs).as_ref())
        {
            Some(shared) => texts.base = shared,
            None => {
                return vec![
                    Chunk::Agreed("\n".into()),
                    Chunk::Conflict(Sides {
                        base: String::new(),
                        ..texts
                    }),
                ];
            }
        }
    }
    let mut chunks = merge_lines(texts.as_ref().map(String::as_str));
    // Rewrapping says nothing new, so it gives way rather than conflict.
    let reworded = texts.as_ref().map(|text| text::one_line(text));
    if let Some(words) = reworded.as_ref().trivial().filter(|_| {
        chunks
            .iter()
            .any(|chunk| matches!(chunk, Chunk::Conflict(_)))
    }) {
        chunks = vec![Chunk::Agreed(if *words == reworded.ours {
            texts.ours
        } else {
            texts.theirs
        })];
    }
    chunks.insert(0, Chunk::Agreed("\n".into()));
    chunks
}

struct Rules<'a> {
    base: Option<&'a Version<'a>>,
    first: &'a Version<'a>,
    second: &'a Version<'a>,
    later: Later<'a>,
    whole_text: Option<&'a Version<'a>>,
    /// The merged text on one line, unless it conflicts.
    words: Option<String>,
}

impl Rules<'_> {
    /// The merged lines of one entry, which are empty where it is absent. `None` is a conflict.
    fn entry(&self, key: Option<Key>, raw: Sides<&str>) -> Option<String> {
        let (first, second) = (&self.first.fact, &self.second.fact);
        let pick =
            |first_wins: bool| Some(if first_wins { raw.ours } else { raw.theirs }.to_owned());
        match (key, self.whole_text) {
            (Some(Key::Verified), _) => return Some(self.verified(raw).into()),
            (Some(Key::Digest), Some(winner)) => return pick(std::ptr::eq(winner, self.first)),
            _ => {}
        }
        if let Some(lines) = raw.trivial() {
            return Some(lines.into());
        }
        let set = |key, items: fn(&Fact) -> Vec<String>| {
            let sides = Sides {
                base: self.base.map(|base| items(&base.fact)).unwrap_or_default(),
                ours: items(first),
                theirs: items(second),
            };
            let mut document = Document::empty();
            document.set_list(key, &merge_sets(&sides));
            Some(document.entries.iter().map(|entry| &*entry.raw).collect())
        };
        // Two spellings of one value are no disagreement.
        let by_value = |value: fn(&Fact) -> String| {
            let values = Sides {
                base: self.base.map(|base| value(&base.fact)),
                ours: Some(value(first)),
                theirs: Some(value(second)),
            };
            pick(values.as_ref().trivial()? == &values.ours)
        };
        match key? {
            key @ Key::Tags => set(key, |fact| fact.tags.clone()),
            key @ Key::Cues => set(key, |fact| fact.cues.clone()),
            key @ Key::Contexts => set(key, |fact| fact.contexts.clone()),
            key @ Key::Sources => set(key, |fact| {
                fact.sources.iter().map(ToString::to_string).collect()
            }),
            Key::Updated => pick(first.updated >= second.updated),
            Key::Id => pick(first.id <= second.id),
            Key::At => pick(first.at <= second.at),
            Key::By => pick((first.at, &first.by) <= (second.at, &second.by)),
            Key::Commit => pick((first.at, &first.commit) <= (second.at, &second.commit)),
            Key::Digest | Key::Verified => pick(false),
            // Two people who accept one proposal agree.
            Key::Accepted => pick(first.accepted >= second.accepted),
            Key::Via => pick(first.via >= second.via),
            Key::Quote => by_value(|fact| fact.quote.iter().cloned().collect()),
            Key::Require => by_value(|fact| fact.require.iter().map(Pattern::as_str).collect()),
            Key::Forbid => by_value(|fact| fact.forbid.iter().map(Pattern::as_str).collect()),
            Key::Kind => by_value(|fact| fact.kind.to_string()),
            Key::Status => by_value(|fact| fact.status.as_str().into()),
            Key::Pinned => by_value(|fact| fact.pinned.to_string()),
            Key::Agent => by_value(|fact| fact.agent.iter().cloned().collect()),
            Key::Supersedes => by_value(|fact| fact.supersedes.join("\n")),
        }
    }

    fn verified<'r>(&self, raw: Sides<&'r str>) -> &'r str {
        // A new verification holds only for the words that its side had.
        let standing = |version: &Version, own: &'r str| {
            if own.is_empty() || self.words == Some(version.words()) {
                own
            } else {
                raw.base
            }
        };
        let sides = Sides {
            base: raw.base,
            ours: standing(self.first, raw.ours),
            theirs: standing(self.second, raw.theirs),
        };
        sides.trivial().unwrap_or_else(|| {
            let (one, other) = (&self.first.fact.verified, &self.second.fact.verified);
            let by_history = one
                .as_ref()
                .zip(other.as_ref())
                .map_or(Ordering::Equal, |(one, other)| (self.later)(one, other));
            if by_history.then(one.cmp(other)).is_ge() {
                sides.ours
            } else {
                sides.theirs
            }
        })
    }
}

/// Additions and removals both hold.
fn merge_sets(sides: &Sides<Vec<String>>) -> Vec<String> {
    let Sides { base, ours, theirs } = sides;
    let mut items: Vec<String> = Vec::new();
    for item in base.iter().chain(ours).chain(theirs) {
        let removed = base.contains(item) && !(ours.contains(item) && theirs.contains(item));
        if !removed && !items.contains(item) {
            items.push(item.clone());
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(front: &str, text: &str) -> String {
        format!("---\nid: a\nkind: gotcha\n{front}---\n\n{text}\n")
    }

    /// Commit names compare in reverse, to tell history from the fallback.
    fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
        let later = |one: &str, other: &str| {
            if one.starts_with('c') {
                other.cmp(one)
            } else {
                Ordering::Equal
            }
        };
        let [one, other] = [(ours, theirs), (theirs, ours)].map(|(ours, theirs)| {
            merge_fact(Sides { base, ours, theirs }, &later, &Markers::default()).unwrap()
        });
        assert!(
            one.clean == other.clean && (!one.clean || one == other),
            "{one:?} {other:?}"
        );
        one
    }

    #[test]
    fn each_key_follows_its_rule() {
        for [base, ours, theirs, result] in [
            ["", "verified: c1\n", "verified: c2\n", "verified: c1\n"],
            [
                "verified: a0\n",
                "verified: a1\n",
                "verified: a2\n",
                "verified: a2\n",
            ],
            [
                "tags: a, b\n",
                "tags: [b, c]\n",
                "tags:\n- a\n- b\n- d\n",
                "tags: b, d, c\n",
            ],
            ["tags: a, b\n", "tags: a\n", "tags: b\n", ""],
            [
                "",
                "updated: 2026-02-01\n",
                "updated: 1 Jan 2026\n",
                "updated: 2026-02-01\n",
            ],
            [
                "",
                "by: Z\nat: 2026-01-01\n",
                "by: A\nat: 2026-01-02\n",
                "by: Z\nat: 2026-01-01\n",
            ],
            ["", "commit: b\n", "commit: a\n", "commit: a\n"],
            [
                "",
                "pinned: true\n",
                "pinned: true # why\n",
                "pinned: true\n",
            ],
            [
                "# note\nx: 1\n",
                "# note\nx: 1\npinned: true\n",
                "tags: t\n# note\nx: 1\n",
                "tags: t\n# note\nx: 1\npinned: true\n",
            ],
        ] {
            assert_eq!(
                merge(&file(base, "T"), &file(ours, "T"), &file(theirs, "T")).text,
                file(result, "T")
            );
        }
    }

    #[test]
    fn a_verification_of_other_words_is_dropped() {
        assert_eq!(
            merge(
                &file("", "Old"),
                &file("verified: a\n", "Old"),
                &file("", "New")
            )
            .text,
            file("", "New")
        );
        assert_eq!(
            merge(
                &file("", "Old"),
                &file("verified: b\n", "Old"),
                &file("verified: a\n", "New")
            )
            .text,
            file("verified: a\n", "New")
        );
        assert_eq!(
            merge(
                &file("", "A b"),
                &file("verified: a\n", "A b"),
                &file("", "A\nb")
            )
            .text,
            file("verified: a\n", "A\nb")
        );
    }

    #[test]
    fn markers_enclose_only_the_disagreement() {
        let merged = merge(
            &file("x: 0\n", "One\nTwo"),
            &file("x: 2\n", "One\nOurs"),
            &file("x: 1\n", "One\nAlso"),
        );
        let conflict =
            |ours, theirs| format!("<<<<<<< ours\n{ours}\n=======\n{theirs}\n>>>>>>> theirs");
        assert_eq!(
            merged.text,
            file(
                &(conflict("x: 2", "x: 1") + "\n"),
                &format!("One\n{}", conflict("Ours", "Also"))
            )
        );
    }

    #[test]
    fn a_result_that_is_no_fact_is_a_conflict() {
        assert!(!merge(&file("", "a\nb"), &file("", "a"), &file("", "b")).clean);
        assert!(
            !merge(
                &file("tags: a\n", "T"),
                &file("tags: b\ntags: b\n", "T"),
                &file("tags: c\n", "T")
            )
            .clean
        );
    }

    #[test]
    fn a_false_rename_never_mixes_two_facts() {
        let new = file("", "Unrelated").replace("id: a", "id: b");
        assert_eq!(
            merge(&file("", "Old"), &new, &file("verified: a\n", "Old")).text,
            new
        );
        let merged = merge(&file("", "Old"), &new, &file("", "Reworded"));
        assert!(
            !merged.clean
                && merged.text.contains(&new)
                && merged.text.contains(&file("", "Reworded"))
        );
    }

    #[test]
    fn facts_that_both_sides_added() {
        assert_eq!(
            merge("", &file("", "T\n\nx"), &file("", "T\n\ny")).text,
            file("", "T\n\nx\n\ny")
        );
        assert!(!merge("", &file("", "One"), &file("", "Other")).clean);
        let derived = |day, text| file(&format!("updated: 2026-01-0{day}\ntags: derived\n"), text);
        assert_eq!(
            merge("", &derived(2, "Later"), &derived(1, "Sooner")).text,
            derived(2, "Later")
        );
    }

    #[test]
    fn a_conflict_in_the_base_spoils_only_its_own_lines() {
        let base = file(
            "tags: a, b\n",
            "One\n<<<<<<<<< x\nX\n=========\nY\n>>>>>>>>> y",
        );
        let (ours, theirs) = (
            file("tags: a\n", "First\nX"),
            file("tags: a, b\n", "One\nX"),
        );
        assert_eq!(merge(&base, &ours, &theirs).text, ours);
        assert!(!merge(&base, &ours, &theirs.replace('X', "Y")).clean);
    }

    #[test]
    fn line_endings_and_a_bom_are_kept() {
        let saved = |front| format!("{BOM}{}", Eol::CrLf.apply(&file(front, "T")));
        assert_eq!(
            merge(&saved(""), &saved("verified: a\n"), &saved("verified: b\n")).text,
            saved("verified: b\n")
        );
    }
}
