//! Makes one line of a person's text harmless inside an instruction file.

use crate::text;

/// One line that opens no comment, fence or heading, and whose every `@word` is in a code span,
/// where engines don't import.
pub fn inert(source: &str) -> String {
    let line = text::printable(&text::one_line(source)).replace("<!--", "&lt;!--").replace("-->", "--&gt;");
    let mut out = String::with_capacity(line.len() + 8);
    if line.starts_with(['#', '>', '~', '<', '=']) {
        out.push('\\');
    }
    // Runs of backticks become single ones, so that every Markdown dialect pairs them alike.
    let parts = line.split('`').enumerate().filter(|(index, part)| *index == 0 || !part.is_empty());
    for (index, (_, part)) in parts.enumerate() {
        if index % 2 == 1 { push_code(&mut out, part) } else { push_prose(&mut out, part) }
    }
    out
}

fn push_code(out: &mut String, code: &str) {
    if out.ends_with(['\\', '`']) {
        out.push(' ');
    }
    out.extend(["`", code, "`"]);
}

fn push_prose(out: &mut String, prose: &str) {
    let mut rest = prose;
    while let Some(at) = rest.find('@') {
        out.push_str(&rest[..at]);
        let word = rest[at..].split(' ').next().unwrap_or_default().trim_end_matches(['.', ',', ';', ':', ')']);
        if out.ends_with(|c: char| c.is_ascii_alphanumeric()) {
            out.push('@');
            rest = &rest[at + 1..];
        } else {
            push_code(out, word);
            rest = &rest[at + word.len()..];
        }
    }
    out.push_str(rest);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        for (source, safe) in [
            ("ends <!-- git-memory:end -->", "ends &lt;!-- git-memory:end --&gt;"),
            ("read @src/secret.env, mail a@b.io", "read `@src/secret.env`, mail a@b.io"),
            ("`@kept` and (@[x](y.md))", "`@kept` and (`@[x](y.md`))"),
            ("```sh\nopen fence @x", "`sh open fence @x`"),
            ("a \\` @x `", "a \\ ` @x `"),
            ("`a`@b", "`a` `@b`"),
            ("# not a heading\u{1b}", "\\# not a heading\u{fffd}"),
        ] {
            assert_eq!(inert(source), safe);
        }
    }
}
