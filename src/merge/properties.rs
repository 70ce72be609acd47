//! Seeded properties of the merge of facts.

use std::cmp::Ordering;

use fastrand::Rng;

use super::{Markers, Merged, Sides, merge_fact};
use crate::fact::{Document, Fact, Key};

const TRIALS: u64 = 2000;

fn base(rng: &mut Rng) -> String {
    let optional = [
        "# a comment\n",
        "tags: [a, b]\n",
        "x-owner:\n  team: ops\n",
        "verified: c0\n",
        "\n",
        "sources: file:a\n",
    ];
    let front: String = optional.into_iter().filter(|_| rng.bool()).collect();
    let text: String = (0..rng.usize(1..5))
        .map(|line| format!("Line {line}.{}", if rng.bool() { "\n" } else { "\n\n" }))
        .collect();
    let file = format!(
        "---\nid: a\nkind: gotcha\nx-kept: 1e50000\n{front}---\n\n{}\n",
        text.trim()
    );
    if rng.u8(..5) == 0 {
        file.replace('\n', "\r\n")
    } else {
        file
    }
}

/// Some changes to `base`, with the words and keys that they added.
fn changed(rng: &mut Rng, base: &str, side: &str) -> (String, Vec<String>) {
    let (mut file, mut added) = (base.to_owned(), Vec::new());
    for step in 0..rng.usize(1..4) {
        let mut document = Document::parse(&file).unwrap().unwrap();
        let (word, number) = (format!("{side}{step}"), rng.u8(..4));
        let mut edit = None;
        match rng.u8(..8) {
            0 => document.set(Key::Verified, &format!("c{number}")),
            1 => document.set_list(
                Key::Tags,
                &["a", "b", "c", "d"]
                    .into_iter()
                    .filter(|_| rng.bool())
                    .collect::<Vec<_>>(),
            ),
            2 => document.set_flag(Key::Pinned, rng.bool()),
            3 => document.set(Key::Kind, ["decision", "contract"][rng.usize(..2)]),
            4 => document.set(Key::Updated, &format!("2026-01-0{}", number + 1)),
            5 => document.append_text(&word),
            6 => edit = Some((format!("Line {number}."), format!("Line {number} {word}"))),
            _ => {
                edit = Some((
                    "x-kept".into(),
                    format!("x-{word}: [1]{}x-kept", document.eol().as_str()),
                ))
            }
        }
        file = document.to_string();
        if let Some((old, new)) = edit {
            file = file.replacen(&old, &new, 1);
        }
        added.extend(file.contains(&word).then_some(word));
    }
    (file, added)
}

fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    merge_fact(
        Sides { base, ours, theirs },
        &|_, _| Ordering::Equal,
        &Markers::default(),
    )
    .unwrap()
}

#[test]
fn an_unchanged_side_gives_the_other() {
    for mut rng in (0..TRIALS).map(Rng::with_seed) {
        let base = base(&mut rng);
        let (side, _) = changed(&mut rng, &base, "L");
        let whole = Merged {
            text: side.clone(),
            clean: true,
        };
        assert!(
            [
                merge(&base, &side, &base),
                merge(&base, &base, &side),
                merge(&base, &side, &side)
            ]
            .iter()
            .all(|merged| *merged == whole)
        );
    }
}

#[test]
fn merging_is_symmetric_and_loses_no_word_or_unknown_key() {
    let mut conflicts = 0;
    for seed in 0..TRIALS {
        let mut rng = Rng::with_seed(seed);
        let base = base(&mut rng);
        let ((left, from_left), (right, from_right)) =
            (changed(&mut rng, &base, "L"), changed(&mut rng, &base, "R"));
        let (merged, mirrored) = (merge(&base, &left, &right), merge(&base, &right, &left));
        let context = format!("seed {seed}\n{base}\n{left}\n{right}\n{}", merged.text);
        assert_eq!(merged.clean, mirrored.clean, "{context}");
        if merged.clean {
            assert_eq!(merged.text, mirrored.text, "{context}");
            assert!(
                matches!(Fact::parse(&merged.text, "a"), Ok(Some(_))),
                "{context}"
            );
        } else {
            let sorted = |text: &str| {
                text.lines()
                    .map(String::from)
                    .collect::<std::collections::BTreeSet<_>>()
            };
            assert_eq!(sorted(&merged.text), sorted(&mirrored.text), "{context}");
            conflicts += 1;
        }
        let unknown = base
            .lines()
            .filter(|line| line.starts_with(['x', '#', ' ']));
        for kept in unknown.chain(from_left.iter().chain(&from_right).map(String::as_str)) {
            assert_eq!(merged.text.matches(kept).count(), 1, "{kept} in {context}");
        }
    }
    assert!(
        (1..TRIALS / 5).contains(&conflicts),
        "{conflicts} conflicts"
    );
}

/// A paragraph of prose, or a recipe whose command and last line every recipe has.
fn passage(rng: &mut Rng, name: &str) -> String {
    match rng.u8(..4) {
        0 => format!("For {name}, run:\n\n    make distclean\n\nIt takes a minute."),
        1 => format!("For {name}, set:\n\n```yaml\nhttp:\n\n  timeout: 5\nretry: 3\n```"),
        2 => format!("Mind {name}.\n\nThen restart the server.\n\nThat was {name}."),
        _ => format!("Mind {name}."),
    }
}

/// A side that appends passages to `base` and may change its code, with all that it wrote.
fn extended(rng: &mut Rng, base: &str, side: &str) -> (String, Vec<String>) {
    let (mut file, mut written) = (base.to_owned(), Vec::new());
    let line = ["\n  retry: 3\n", "\nretry: 4\n", "\nretry: 3\n"][rng.usize(..3)];
    if file.contains("\nretry: 3\n") && line != "\nretry: 3\n" {
        file = file.replacen("\nretry: 3\n", line, 1);
        written.push(line.to_owned());
    }
    if rng.bool() {
        file = file.replace("It opens so.", &format!("It opens as {side} says."));
        written.push(format!("as {side} says"));
    }
    for step in 0..rng.usize(..3) {
        let passage = passage(rng, &format!("{side}{step}"));
        file += &format!("\n{passage}\n");
        written.push(passage);
    }
    (file, written)
}

#[test]
fn every_passage_that_a_side_wrote_is_there_whole_or_in_a_conflict() {
    let mut clean = 0;
    for seed in 0..TRIALS {
        let mut rng = Rng::with_seed(seed);
        let mut base = String::from("---\nid: a\nkind: gotcha\n---\n\nIt opens so.\n");
        for step in 0..rng.usize(..3) {
            base += &format!("\n{}\n", passage(&mut rng, &format!("B{step}")));
        }
        let ((left, from_left), (right, from_right)) = (
            extended(&mut rng, &base, "L"),
            extended(&mut rng, &base, "R"),
        );
        let merged = merge(&base, &left, &right);
        clean += u64::from(merged.clean);
        for (written, is_ours) in [(from_left, true), (from_right, false)] {
            let shown = crate::conflict::side(&merged.text, is_ours);
            for words in written {
                assert!(
                    shown.contains(&words),
                    "seed {seed} lost {words:?}:\n{base}\n{left}\n{right}\n{}",
                    merged.text
                );
            }
        }
    }
    assert!(clean > TRIALS / 2, "{clean} clean merges");
}
