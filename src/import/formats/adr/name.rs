//! What a decision record is called, by its file and by other records.

use std::sync::LazyLock;

use regex::Regex;

/// An optional prefix such as `ADR` or `SHOP-ADR-`, and then a date or a number.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:(?:[a-z]+[-_ ])*?(?:adr|madr|dr|rfc|decision)[-_ #]*(?:[a-z]+[-_])*|[a-z]{1,10}[-_]?0)?(?:(?<date>(?:19|20)[0-9]{2}[-_]?[01][0-9][-_]?[0-3][0-9])|(?<number>[0-9]+))";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The name of the record at `path`, in lower case. In `0007-queue/README.md` that is the folder's.
pub fn of_file(path: &str) -> String {
    let path = path
        .split(['#', '?'])
        .next()
        .unwrap_or(path)
        .replace("%20", " ")
        .to_lowercase();
    let mut parts = path.trim_end_matches('/').rsplit('/');
    let file = parts.next().unwrap_or("");
    let stem = match file.rsplit_once('.') {
        Some((stem, "md" | "markdown" | "mdx" | "adoc" | "asciidoc" | "html")) => stem,
        _ => file,
    };
    match parts.next() {
        Some(folder)
            if ["readme", "index", "_index", "adr", "decision"].contains(&stem)
                && is_numbered(folder) =>
        {
            folder.into()
        }
        _ => stem.into(),
    }
}

/// Whether a name or title begins as a record's does.
pub fn is_numbered(words: &str) -> bool {
    NUMBERED.is_match(&words.to_lowercase())
}

/// The number that `words` begin with, without its zeros. A date is none, since a day can have two records.
pub fn number(words: &str) -> Option<String> {
    let words = words.to_lowercase();
    let digits = NUMBERED.captures(&words)?.name("number")?.as_str();
    Some(format!("#{}", digits.trim_start_matches('0')))
}

/// The day that a name begins with, as `2024-01-02`.
pub fn day(name: &str) -> Option<String> {
    let digits = NUMBERED
        .captures(name)?
        .name("date")?
        .as_str()
        .replace(['-', '_'], "");
    Some(format!(
        "{}-{}-{}",
        &digits[..4],
        &digits[4..6],
        &digits[6..]
    ))
}

/// A title without `5.` or `ADR-0005:`.
pub fn unnumbered(title: &str) -> &str {
    for mark in [". ", ": ", " - "] {
        if let Some((label, rest)) = title.split_once(mark)
            && number(label).is_some()
            && label.ends_with(|c: char| c.is_ascii_digit())
            && label.len() < 10
        {
            return rest;
        }
    }
    title
}

/// The records that `words` name: by the files that they link, else by their numbers.
pub fn references(words: &str) -> Vec<String> {
    static LINK: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"\]\(<?([^)>]+)>?\)|(?:link:|xref:|<<)([^\[,>\s]+)|([\w./-]+\.(?:md|adoc))(?:[\s,;`]|\.?$)";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let linked: Vec<String> = LINK
        .captures_iter(words)
        .map(|link| of_file(link.extract::<1>().1[0]))
        .collect();
    if !linked.is_empty() {
        return linked;
    }
    let mut numbers = Vec::new();
    for part in words.split([',', '&']).flat_map(|part| part.split(" and ")) {
        numbers.extend(number(
            part.trim_start_matches([' ', ':', '[', '*', '#', '"']),
        ));
    }
    numbers
}
