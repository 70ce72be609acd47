use super::*;

fn parse(source: &str) -> Document<'_> {
    Document::parse(source).unwrap().unwrap()
}

#[test]
fn a_change_rewrites_only_its_own_lines() {
    let source = "\u{feff}---\r\n# why\r\nKind: Gotcha\r\ntags:\r\n  - a\r\n\r\n  - b\r\nx-owner: {a: 1}\r\n---\r\nText";
    let mut document = parse(source);
    assert_eq!(document.to_string(), source);
    document.set(Key::Verified, "abc");
    assert_eq!(
        document.to_string(),
        source.replace("x-owner", "verified: abc\r\nx-owner")
    );
}

#[test]
fn every_list_style_reads_the_same() {
    for value in [
        " a, 1e5",
        " [a, 1e5]",
        "\n- a\n- 1e5",
        " # c\n  - 'a'\n  # c\n  - 1e5",
        "\n  * a\n  * 1e5",
        " \"a, 1e5\"",
        " \"a\", \"1e5\"",
        " [\n  a,\n  1e5\n]",
    ] {
        let source = format!("---\ntags:{value}\n---\n");
        assert_eq!(
            parse(&source).entry(Key::Tags).unwrap().list().unwrap(),
            ["a", "1e5"],
            "{value:?}"
        );
    }
}

#[test]
fn what_we_write_reads_back_here_and_as_yaml() {
    for value in [
        "Ops: nightly",
        "1234567",
        "no",
        "a #b",
        "[bot]",
        "\"q\"",
        "two\nlines",
        "*star",
        "é\u{85}\u{2028}x",
        "~",
    ] {
        let mut document = Document::empty();
        document.set(Key::By, value);
        let written = document.to_string();
        assert_eq!(
            parse(&written).entry(Key::By).unwrap().scalar().unwrap(),
            value
        );
        let read: std::collections::BTreeMap<String, String> =
            yaml::parse(&document.entries[0].raw).unwrap();
        assert_eq!(read["by"], value);
    }
}

#[test]
fn a_quote_behind_a_no_break_space_opens_no_string() {
    let mut document = Document::empty();
    document.set(Key::By, "\u{a0}\"Dana");
    assert_eq!(
        parse(&document.to_string())
            .entry(Key::By)
            .unwrap()
            .scalar()
            .unwrap(),
        "\"Dana"
    );
}

#[test]
fn items_with_commas_survive() {
    let mut document = Document::empty();
    let items = ["file:a,b.rs", "file:src/*.{c,h}"];
    document.set_list(Key::Sources, &items);
    assert_eq!(
        parse(&document.to_string())
            .entry(Key::Sources)
            .unwrap()
            .list()
            .unwrap(),
        items
    );
}

#[test]
fn a_flood_of_brackets_never_reaches_the_yaml_parser() {
    let source = format!("---\ntags: {}\n---\n", "[".repeat(250_000));
    assert!(
        parse(&source)
            .entry(Key::Tags)
            .unwrap()
            .list()
            .unwrap_err()
            .cause
            .contains("too many brackets")
    );
}

#[test]
fn faults_carry_their_line() {
    assert_eq!(Document::parse("# Notes\n---\n"), Ok(None));
    assert_eq!(Document::parse("---\nkind: gotcha\n").unwrap_err().line, 1);
    assert_eq!(
        Document::parse("---\nkind: gotcha\nno colon\n---\n")
            .unwrap_err()
            .line,
        3
    );
}
