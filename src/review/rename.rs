//! Sees a rename behind an alert, so that one key can carry it into the fact. Pure.

use crate::drift::{Finding, Level, Reason};

/// Old and new spellings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Renames {
    pub names: Vec<(String, String)>,
    pub paths: Vec<(String, String)>,
}

impl Renames {
    /// `None` if any alert is more than a rename: new words clear a fact's drift, and would hide it.
    pub(super) fn settling(finding: &Finding) -> Option<Self> {
        let mut renames = Self::default();
        for reason in &finding.reasons {
            match reason {
                Reason::Moved { cited, to } => renames.paths.push((cited.clone(), to.clone())),
                Reason::NameGone { name, .. } => {
                    let removal = reason.removal()?;
                    let new = new_name(name, removal.was.as_ref()?, removal.now.as_ref()?)?;
                    renames.names.push((name.clone(), new.into()));
                }
                other if other.level() == Level::Changed => {}
                _ => return None,
            }
        }
        Some(renames)
    }

    pub fn all(&self) -> impl Iterator<Item = &(String, String)> {
        self.names.iter().chain(&self.paths)
    }

    /// `text` with the new names. Only whole words change, so `parse` is left alone in `parse_all`.
    pub(super) fn with_new_names(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (old, new) in &self.names {
            let in_word = word_characters(old);
            let pieces = text.split_inclusive(|c| !in_word(c)).map(|piece| {
                match piece.strip_prefix(old.as_str()) {
                    Some(rest) if !rest.starts_with(in_word) => format!("{new}{rest}"),
                    _ => piece.into(),
                }
            });
            text = pieces.collect();
        }
        text
    }
}

/// What a word like `name` is made of. A hyphen joins `--dry-run`, and parts `limit-1`.
fn word_characters(name: &str) -> impl Fn(char) -> bool + Copy + use<> {
    let is_hyphenated = name.contains('-');
    move |c| c.is_alphanumeric() || c == '_' || (c == '-' && is_hyphenated)
}

/// The word that stands in `now` where `name` stood in `was`, if the lines differ in nothing else.
fn new_name<'a>(name: &str, was: &'a str, now: &'a str) -> Option<&'a str> {
    let in_word = word_characters(name);
    let words = |line: &'a str| -> Vec<&'a str> {
        line.split(|c| !in_word(c))
            .filter(|word| !word.is_empty())
            .collect()
    };
    let (was, now) = (words(was), words(now));
    let new = *now.get(was.iter().position(|&word| word == name)?)?;
    let renamed = was
        .iter()
        .map(|&word| if word == name { new } else { word });
    (new != name && renamed.eq(now.iter().copied())).then_some(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_changes_one_word_and_nothing_else() {
        assert_eq!(
            new_name("load", "fn load(a) { load(b) }", "fn read(a) { read(b) }"),
            Some("read")
        );
        assert_eq!(
            new_name("--dry-run", "flag('--dry-run')", "flag(\"--check\")"),
            Some("--check")
        );
        assert_eq!(new_name("load", "fn load(a)", "fn read(a, b)"), None);
        assert_eq!(new_name("load", "fn load(a)", "fn read(b)"), None);
    }

    #[test]
    fn only_whole_words_take_the_new_name() {
        let renames = Renames {
            names: vec![("load".into(), "read".into())],
            paths: Vec::new(),
        };
        assert_eq!(
            renames.with_new_names("`load()` calls load_all, reload and load"),
            "`read()` calls load_all, reload and read"
        );
    }
}
