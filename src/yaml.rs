//! YAML values. The only file that uses serde_yaml.

use serde::de::DeserializeOwned;

/// Reads a YAML document. The error is the parser's description of the fault.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_yaml::from_str(text).map_err(|error| error.to_string())
}

/// `value` on one line: plain where any YAML reader would get the same string back, else quoted.
pub fn scalar(value: &str) -> String {
    let plain = parse::<serde_yaml::Value>(value).is_ok_and(|read| read.as_str() == Some(value))
        && !value.contains(char::is_control);
    if plain { value.into() } else { quoted(value) }
}

/// `value` as a double-quoted YAML string.
pub fn quoted(value: &str) -> String {
    let mut out = String::from('"');
    for c in value.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            // YAML forbids these or reads them as line breaks, even between quotes.
            c if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') => {
                out.push_str(&format!("\\u{:04x}", u32::from(c)));
            }
            c => out.push(c),
        }
    }
    out + "\""
}
