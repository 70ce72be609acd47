//! Chooses the facts that fit in the block.

use super::layout::{Layout, Section, entry_line};
use super::line::inert;
use super::second::{self, Claim};
use crate::config::{Settings, Style, Version};
use crate::fact::{self, Fact, Kind};
use crate::{markdown, text};

const ENTRY_CHARS: usize = 200;
const OVERVIEW_BYTES: usize = 3 << 10;

#[derive(Clone, Debug)]
pub struct Rendered {
    pub layout: Layout,
    /// How many facts of each kind did not fit.
    pub left_out: Vec<(Kind, usize)>,
}

/// Renders the block for `facts`, which are the live shared ones. Their order makes no difference.
pub fn render(facts: &[&Fact], settings: &Settings, version: Version) -> Rendered {
    let (style, bytes) = (settings.map.style, settings.map.cap(version));
    let mut layout = Layout {
        style,
        version,
        ..Layout::default()
    };
    if version == Version::Two {
        layout.folder = text::printable(&text::one_line(&settings.dir)).replace(['`', '<'], "?");
    }
    if style == Style::Pointer {
        return Rendered {
            layout,
            left_out: Vec::new(),
        };
    }
    let is_wanted = |fact: &&Fact| match (style, version) {
        (Style::Pinned, _) => fact.pinned || fact.kind == Kind::Overview,
        (_, Version::Two) => !second::is_stock_question(fact),
        (_, Version::One) => true,
    };
    // A store comes oldest first, so reversing it leaves the sort little to do.
    let mut ranked: Vec<&Fact> = facts.iter().rev().copied().filter(is_wanted).collect();
    ranked.sort_by_cached_key(|&fact| fact::precedence(fact));

    let overview = fact::overview(facts.iter().copied());
    if let Some(overview) = overview {
        let room = bytes.saturating_sub(layout.size()) / 2;
        layout.overview = overview_lines(overview, room.min(OVERVIEW_BYTES));
    }
    let mut filling = Filling {
        room: bytes.saturating_sub(layout.size()),
        layout,
        shown: Default::default(),
        claims: Vec::new(),
    };
    filling.fill(&ranked);

    let Filling {
        layout, mut shown, ..
    } = filling;
    shown[Kind::Overview as usize] = usize::from(overview.is_some());
    let mut left_out = Vec::new();
    for kind in Kind::ALL {
        let missing = ranked.iter().filter(|fact| fact.kind == kind).count() - shown[kind as usize];
        left_out.extend((missing > 0).then_some((kind, missing)));
    }
    Rendered { layout, left_out }
}

struct Filling {
    layout: Layout,
    room: usize,
    /// How many facts of each kind have an entry, or repeat one that has.
    shown: [usize; Kind::ALL.len()],
    /// What the entries say, in version 2.
    claims: Vec<Claim>,
}

impl Filling {
    fn fill(&mut self, ranked: &[&Fact]) {
        let mut pinned = Vec::new();
        for &fact in ranked.iter().filter(|fact| fact.pinned) {
            if self.put(fact, ENTRY_CHARS) {
                pinned.push(fact);
            }
        }
        for fact in pinned {
            self.put(fact, usize::MAX);
        }
        // Stopping at the first misfit, rather than looking for a shorter fact, keeps one addition from
        // changing many lines, and so keeps branches mergeable where no driver runs.
        let mut queues = Section::ALL.map(|section| {
            ranked
                .iter()
                .filter(move |fact| !fact.pinned && Section::of(fact) == Some(section))
        });
        loop {
            let turn: Vec<_> = queues.iter_mut().filter_map(Iterator::next).collect();
            if turn.is_empty() {
                return;
            }
            for fact in turn {
                if self.is_repeat(fact) {
                    self.shown[fact.kind as usize] += 1;
                } else if !self.put(fact, ENTRY_CHARS) {
                    return;
                }
            }
        }
    }

    /// Whether an entry says nearly the same. A question is no repeat of its answer.
    fn is_repeat(&self, fact: &Fact) -> bool {
        if self.claims.is_empty() || fact.kind == Kind::Question {
            return false;
        }
        let claim = Claim::of(&fact.text);
        self.claims.iter().any(|shown| shown.repeats(&claim))
    }
    /// Adds or lengthens the entry for `fact`, if there is room.
    fn put(&mut self, fact: &Fact, chars: usize) -> bool {
        let Some(section) = Section::of(fact) else {
            return false;
        };
        let line = entry(fact, chars, self.layout.version);
        let entries = &mut self.layout.entries;
        let freed = entries
            .get(fact.id.short())
            .map_or(0, |(_, old)| old.len() + 2);
        let heading = if entries.values().any(|(other, _)| *other == section) {
            0
        } else {
            section.heading().len() + 6
        };
        let Some(room) = (self.room + freed).checked_sub(line.len() + 2 + heading) else {
            return false;
        };
        self.room = room;
        let is_new = entries
            .insert(fact.id.short().into(), (section, line))
            .is_none();
        self.shown[fact.kind as usize] += usize::from(is_new);
        if is_new && self.layout.version == Version::Two && fact.kind != Kind::Question {
            self.claims.push(Claim::of(&fact.text));
        }
        true
    }
}

fn entry(fact: &Fact, chars: usize, version: Version) -> String {
    let clipped = match version {
        Version::One => text::clip(&fact.text, chars),
        Version::Two => second::clip(&fact.text, chars),
    };
    entry_line(&inert(&clipped), &inert(fact.id.short()))
}

/// Every whole line that `fact` can give in a block of any size.
pub fn lines_of(fact: &Fact) -> Vec<String> {
    match fact.kind {
        Kind::Overview => overview_lines(fact, usize::MAX),
        _ => vec![
            entry(fact, ENTRY_CHARS, Version::One),
            entry(fact, ENTRY_CHARS, Version::Two),
            entry(fact, usize::MAX, Version::One),
        ],
    }
}

/// The overview as a quotation, so that its own headings and lists stay inside it.
fn overview_lines(overview: &Fact, bytes: usize) -> Vec<String> {
    const HEADING: usize = 20;
    let last = format!("> id:{}", inert(overview.id.short()));
    let mut room = bytes.saturating_sub(HEADING + last.len() + 2);
    let quote = |line: &str| {
        format!("> {}", inert(line.trim_start_matches('#')))
            .trim_end()
            .to_owned()
    };

    let mut lines = Vec::new();
    for line in overview
        .text
        .lines()
        .filter(|line| !markdown::is_fence_mark(line))
    {
        let whole = quote(line);
        if let Some(left) = room.checked_sub(whole.len() + 2) {
            room = left;
            lines.push(whole);
        } else {
            let mut shorter = (0..=room)
                .rev()
                .step_by(16)
                .map(|chars| quote(&text::clip(line, chars)));
            lines.extend(shorter.find(|clipped| clipped.len() + 2 <= room));
            break;
        }
    }
    lines.push(last);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::block::splice;
    use crate::config::BlockSettings;
    use crate::fact::samples::fact;

    fn block(facts: &[Fact], options: BlockSettings) -> Rendered {
        let settings = Settings {
            map: options,
            ..Settings::default()
        };
        render(
            &facts.iter().collect::<Vec<_>>(),
            &settings,
            options.version.unwrap_or(Version::One),
        )
    }

    fn many() -> Vec<Fact> {
        (1..300)
            .map(|n| {
                fact(
                    n,
                    Kind::ALL[1 + n as usize % 5],
                    &"several words ".repeat(1 + n as usize % 30),
                )
            })
            .collect()
    }

    /// Two releases that render differently would rewrite each other's blocks for ever.
    #[test]
    fn the_rendering_is_pinned() {
        let mut facts = vec![
            fact(
                9,
                Kind::Overview,
                "# Ledger\n\nKeeps the books.\n```sh\nmake test\n```",
            ),
            fact(
                8,
                Kind::Gotcha,
                "The parser\nrejects a BOM, see @docs/bom.md.",
            ),
            fact(2, Kind::Gotcha, &"A long fact. ".repeat(20)),
            fact(3, Kind::Decision, "Services talk through the queue."),
            fact(4, Kind::Decision, &"A pinned fact. ".repeat(16)),
            fact(5, Kind::Contract, "Amounts are integer cents."),
            fact(6, Kind::Constraint, "Never log card numbers."),
            fact(7, Kind::Question, "Who owns the exporter?"),
        ];
        facts[3].tags = vec!["architecture".into()];
        facts[4].pinned = true;
        let inline = block(&facts, BlockSettings::default()).layout;
        let pointer = block(
            &facts,
            BlockSettings {
                style: Style::Pointer,
                ..BlockSettings::default()
            },
        )
        .layout;
        let both = [&inline, &pointer]
            .map(|layout| splice("", &layout.to_string()).unwrap())
            .concat();
        assert_eq!(both, include_str!("snapshot.txt"));
        assert_eq!(Layout::parse(&inline.to_string()), inline);
        assert_eq!(Layout::parse(&pointer.to_string()), pointer);

        facts.push(fact(
            1,
            Kind::Constraint,
            "Services always talk through a queue, in the cluster.",
        ));
        facts.push(fact(
            10,
            Kind::Constraint,
            "In the cluster, services talk through the queue.",
        ));
        let mut second = String::new();
        for style in [Style::Inline, Style::Pinned, Style::Pointer] {
            let options = BlockSettings {
                style,
                version: Some(Version::Two),
                ..BlockSettings::default()
            };
            let layout = block(&facts, options).layout;
            assert_eq!(Layout::parse(&layout.to_string()), layout);
            second += &splice("", &layout.to_string()).unwrap();
        }
        assert_eq!(second, include_str!("snapshot-2.txt"));
    }

    #[test]
    fn each_version_has_its_own_cap_unless_one_is_set() {
        let size = |version, bytes| {
            let options = BlockSettings {
                version: Some(version),
                bytes,
                ..BlockSettings::default()
            };
            block(&many(), options).layout.size()
        };
        assert!((7900..=8192).contains(&size(Version::One, None)));
        assert!((6900..=7168).contains(&size(Version::Two, None)));
        assert!((7900..=8192).contains(&size(Version::Two, Some(8192))));
    }

    #[test]
    fn the_cap_holds_and_every_section_has_a_turn() {
        let mut facts = many();
        facts.push(fact(400, Kind::Overview, &"概述 ".repeat(4000)));
        for bytes in [4096, 5000, 8192] {
            let rendered = block(
                &facts,
                BlockSettings {
                    bytes: Some(bytes),
                    ..BlockSettings::default()
                },
            );
            assert!(rendered.layout.size() <= bytes);
            assert!(rendered.layout.overview.concat().len() <= OVERVIEW_BYTES);
            assert_eq!(rendered.layout.to_string().matches("### ").count(), 6);
            assert_eq!(
                rendered
                    .left_out
                    .iter()
                    .map(|(_, count)| count)
                    .sum::<usize>()
                    + rendered.layout.entries.len(),
                299
            );
        }
    }

    #[test]
    fn pins_come_first_then_people_then_the_newest() {
        let mut facts = many();
        facts[0].pinned = true;
        facts[298].by = crate::fact::MACHINE.into();
        let layout = block(&facts, BlockSettings::default()).layout;
        let shown = |index: usize| layout.entries.contains_key(facts[index].id.short());
        assert_eq!(
            [shown(0), shown(1), shown(297), shown(298)],
            [true, false, true, false]
        );
        let reversed: Vec<Fact> = facts.iter().rev().cloned().collect();
        assert_eq!(block(&reversed, BlockSettings::default()).layout, layout);
    }
}
