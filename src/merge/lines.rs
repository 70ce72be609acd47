//! Merges a fact's text by whole lines. Words are never interleaved: that can make a claim nobody made.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::conflict::Chunk;
use super::{Sides, appended};

/// What one side put in place of some lines of the base.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Edit<'a> {
    base: Range<usize>,
    lines: &'a [&'a str],
    is_ours: bool,
}

/// Merges texts that end in a newline. Where both sides add at one place, ours comes first.
pub fn merge_lines(texts: Sides<&str>) -> Vec<Chunk> {
    let Some((old_text, [ours, theirs])) = appended::split(texts) else {
        return merge_edits(texts);
    };
    let mut chunks = merge_edits(old_text);
    chunks.push(Chunk::Agreed(both(ours, theirs)));
    chunks
}

fn merge_edits(texts: Sides<&str>) -> Vec<Chunk> {
    // Like git, diffy also calls it a conflict when changes merely touch, or both sides append.
    // Those are settled below.
    if let Ok(merged) = diffy::merge(texts.base, texts.ours, texts.theirs) {
        return vec![Chunk::Agreed(merged)];
    }
    let lines = texts.map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let base = &lines.base;
    let mut edits = [
        edits(base, &lines.ours, true),
        edits(base, &lines.theirs, false),
    ]
    .concat();
    edits.sort_by_key(|edit| (edit.base.start, edit.base.end, !edit.is_ours));

    let (mut chunks, mut done, mut rest) = (Vec::new(), 0, edits.as_slice());
    while let Some(first) = rest.first() {
        let (mut span, mut joined) = (first.base.clone(), 0);
        for edit in rest {
            if edit.base.start >= span.end && edit.base != span {
                break;
            }
            span.end = span.end.max(edit.base.end);
            joined += 1;
        }
        let (cluster, later) = rest.split_at(joined);
        let side = |is_ours| {
            apply(
                base,
                span.clone(),
                cluster.iter().filter(|edit| edit.is_ours == is_ours),
            )
        };
        let sides = Sides {
            base: base[span.clone()].concat(),
            ours: side(true),
            theirs: side(false),
        };
        chunks.push(Chunk::Agreed(base[done..span.start].concat()));
        chunks.push(match sides.as_ref().trivial() {
            Some(text) => Chunk::Agreed(text.clone()),
            None if span.is_empty() => Chunk::Agreed(both(&sides.ours, &sides.theirs)),
            None => Chunk::Conflict(sides),
        });
        (done, rest) = (span.end, later);
    }
    chunks.push(Chunk::Agreed(base[done..].concat()));
    chunks
}

fn edits<'a>(base: &[&str], side: &'a [&'a str], is_ours: bool) -> Vec<Edit<'a>> {
    let mut edits = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, base, side) {
        let (tag, old, new) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        // Paragraphs that follow a changed line are an addition or a removal of their own.
        let lines = &side[new];
        let cut =
            (old.start + lines.len()..old.end).find(|&at| !lines.is_empty() && base[at] == "\n");
        edits.extend(cut.map(|at| Edit {
            base: at..old.end,
            lines: &[],
            is_ours,
        }));
        let old = old.start..cut.unwrap_or(old.end);
        let added = (old.len()..lines.len())
            .find(|&at| !old.is_empty() && lines[at] == "\n")
            .unwrap_or(lines.len());
        let (replacing, added) = lines.split_at(added);
        if replacing.len() == old.len() {
            edits.extend(
                old.clone()
                    .zip(replacing.chunks(1))
                    .map(|(at, lines)| Edit {
                        base: at..at + 1,
                        lines,
                        is_ours,
                    }),
            );
        } else {
            edits.push(Edit {
                base: old.clone(),
                lines: replacing,
                is_ours,
            });
        }
        edits.extend((!added.is_empty()).then_some(Edit {
            base: old.end..old.end,
            lines: added,
            is_ours,
        }));
    }
    edits
}

fn apply<'a>(
    base: &[&str],
    span: Range<usize>,
    edits: impl Iterator<Item = &'a Edit<'a>>,
) -> String {
    let (mut text, mut done) = (String::new(), span.start);
    for edit in edits {
        text.extend(
            base[done..edit.base.start]
                .iter()
                .chain(edit.lines)
                .copied(),
        );
        done = edit.base.end;
    }
    text + &base[done..span.end].concat()
}

/// Both additions, whole: two examples may well have a line in common, such as a code fence.
fn both(first: &str, second: &str) -> String {
    let holds =
        |whole: &str, part: &str| whole.starts_with(part) || whole.contains(&format!("\n{part}"));
    match (holds(first, second), holds(second, first)) {
        (true, _) => first.into(),
        (_, true) => second.into(),
        _ => [first, second].concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::merge::Markers;

    /// Each character is a line, and a space a blank one.
    fn merge(base: &str, ours: &str, theirs: &str) -> String {
        let texts = Sides { base, ours, theirs }.map(|text| {
            text.chars()
                .map(|c| format!("{c}\n").replace(' ', ""))
                .collect::<String>()
        });
        let markers = Markers {
            size: 1,
            labels: Sides {
                base: "",
                ours: "",
                theirs: "",
            }
            .map(String::from),
            with_base: false,
        };
        markers
            .write(merge_lines(texts.as_ref().map(String::as_str)))
            .text
            .lines()
            .map(|line| format!("{line:1}"))
            .collect()
    }

    #[test]
    fn different_lines_and_additions_both_hold() {
        assert_eq!(merge("ab", "Ab", "aB"), "AB");
        assert_eq!(merge("a", "a x", "a y"), "a x y");
        assert_eq!(merge("a", "A", "a y"), "A y");
        assert_eq!(merge("a", "A x", "a x y"), "A x y");

        assert_eq!(merge("abc", "ac", "abC"), "aC");
        assert_eq!(merge("ab x", "aB", "aB x"), "aB");
        assert_eq!(merge("ab x", "AB", "Ab x"), "AB");
    }

    #[test]
    fn an_addition_that_holds_the_other_stands_for_both() {
        assert_eq!(merge("a", "ax", "axy"), "axy");
        assert_eq!(merge("a x x", "A x x", "a x x y"), "A x x y");
    }

    #[test]
    fn two_additions_keep_the_lines_that_they_have_in_common() {
        assert_eq!(merge("a", "a `x`", "a `y`"), "a `x` `y`");
        assert_eq!(merge("a", "a p x q", "a r x s"), "a p x q r x s");
    }

    #[test]
    fn the_same_line_conflicts_and_nothing_else_does() {
        assert_eq!(merge("abc", "AXc", "aYC"), "A<X=Y>C");
        assert_eq!(merge("a", "X p", "Y q"), "<X=Y> p q");
        assert_eq!(merge("abc", "ac", "aBc"), "a<=B>c");
    }
}
