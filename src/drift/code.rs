//! What counts as code, and the words and lines in it. Pure.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::config::Settings;
use crate::fact::source::WILDCARDS;

/// Larger files are generated or data.
pub const LARGEST_FILE: usize = 2 << 20;

/// Whether `path` is spelt as git would name a file of the project.
pub fn could_be_tracked(path: &str, settings: &Settings) -> bool {
    path.split('/')
        .all(|part| !["", ".", "..", ".git"].contains(&part))
        && !path.contains(WILDCARDS)
        && !path.contains(['\\', '\0'])
        && !crate::code::is_bookkeeping(path, settings)
}

pub fn is_text(content: &[u8]) -> bool {
    content.len() <= LARGEST_FILE
        && memchr::memchr(0, &content[..content.len().min(8000)]).is_none()
}

/// Calls `found` with each word that could be a name. `--dry-run` gives itself, `dry-run`, `dry` and `run`.
pub fn each_word<'a>(content: &'a [u8], mut found: impl FnMut(&'a [u8])) {
    const IN_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
            byte += 1;
        }
        table
    };
    for run in content
        .split(|&byte| !IN_WORD[usize::from(byte)])
        .filter(|run| run.len() >= 3)
    {
        found(run);
        if run.contains(&b'-') {
            let start = run.iter().take_while(|&&byte| byte == b'-').count();
            found(&run[start..]);
            run.split(|&byte| byte == b'-')
                .filter(|word| word.len() >= 3)
                .for_each(&mut found);
        }
    }
}

pub fn has_word(content: &[u8], name: &str) -> bool {
    let mut seen = false;
    if memchr::memmem::find(content, name.as_bytes()).is_some() {
        each_word(content, |word| seen |= word == name.as_bytes());
    }
    seen
}

/// How many of some lines are gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Loss {
    pub gone: usize,
    pub of: usize,
}

impl Loss {
    pub fn percent(self) -> usize {
        (self.gone * 100).checked_div(self.of).unwrap_or(0)
    }
}

/// The lines of `old` that are not in `new`, however they are now spaced, quoted, wrapped or ordered:
/// among all its lines, and among those that hold one of `names`.
pub fn loss(old: &[u8], new: &[u8], names: &[&str]) -> [Loss; 2] {
    /// Looking for a line in the whole file is slow, so a long file is sampled.
    const SAMPLE: usize = 2000;
    fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        let says_something = |line: &&[u8]| line.iter().any(is_kept);
        text.strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(text)
            .split(|&byte| byte == b'\n')
            .filter(says_something)
    }
    fn is_kept(byte: &u8) -> bool {
        byte.is_ascii_alphanumeric() || !byte.is_ascii()
    }
    let squeeze = |text: &[u8]| -> Vec<u8> {
        text.iter()
            .filter(|byte| is_kept(byte))
            .map(u8::to_ascii_lowercase)
            .collect()
    };
    let finders: Vec<_> = names
        .iter()
        .map(|name| (memchr::memmem::Finder::new(name), name))
        .filter(|(finder, _)| finder.find(old).is_some())
        .collect();
    let old: Vec<&[u8]> = lines(old).collect();
    let untouched: FxHashSet<&[u8]> = lines(new).collect();
    let respaced = LazyCell::new(|| lines(new).map(squeeze).collect::<FxHashSet<_>>());
    let whole = LazyCell::new(|| squeeze(new));
    let is_gone = |&at: &usize| {
        // The letters of a short line turn up anywhere, so a rewrapped one is known by a neighbour.
        let is_in_new =
            |lines: &[&[u8]]| memchr::memmem::find(&whole, &squeeze(&lines.concat())).is_some();
        let has_neighbour = || {
            old[at.saturating_sub(1)..old.len().min(at + 2)]
                .windows(old.len().min(2))
                .any(is_in_new)
        };
        let is_rewrapped = || is_in_new(&old[at..=at]) && has_neighbour();
        !(untouched.contains(old[at]) || respaced.contains(&squeeze(old[at])) || is_rewrapped())
    };
    let among = |lines: Vec<usize>| {
        let sample: Vec<usize> = lines
            .iter()
            .copied()
            .step_by(lines.len().div_ceil(SAMPLE).max(1))
            .collect();
        Loss {
            gone: sample.iter().filter(|at| is_gone(at)).count(),
            of: sample.len(),
        }
    };
    let names_one = |&at: &usize| {
        finders
            .iter()
            .any(|(finder, name)| finder.find(old[at]).is_some() && has_word(old[at], name))
    };
    [
        among((0..old.len()).collect()),
        among((0..old.len()).filter(names_one).collect()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_match() {
        let code = b"run(\"--dry-run\"); self->parse_header_v2(a-maxLen);";
        assert!(
            ["--dry-run", "dry-run", "parse_header_v2", "maxLen"]
                .iter()
                .all(|name| has_word(code, name))
        );
        assert!(!has_word(code, "parse_header") && !has_word(code, "--dry"));
    }

    #[test]
    fn reformatting_loses_no_lines() {
        let old = b"call(first, second)\nlet x = 'a';\nif (y)\n{\n  go()\n}\n";
        let formatted =
            b"\tif (y) { go(); }\r\ncall(\r\n  first,\r\n  second,\r\n);\r\nlet x=\"a\"\r\n";
        assert_eq!(loss(old, formatted, &[])[0], Loss { gone: 0, of: 4 });
        let changed = loss(old, b"call(first, second)\nother()\nif (y) {}\n", &["let"]);
        assert_eq!(changed, [Loss { gone: 2, of: 4 }, Loss { gone: 1, of: 1 }]);
    }

    #[test]
    fn a_short_line_is_gone_though_its_letters_remain() {
        assert_eq!(
            loss(
                b"open()\nflush()\nend\n",
                b"reopen_and_send(autoflush)\n",
                &[]
            )[0],
            Loss { gone: 3, of: 3 }
        );
    }
}
