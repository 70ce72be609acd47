//! Recognises credentials by their shape.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

struct Shape {
    /// What to call it, since the match itself is never shown.
    name: &'static str,
    /// One of these is in every match, in lower case. They spare most texts the cost of compiling `pattern`.
    cues: &'static [&'static str],
    /// Where it has a group, that is a value which must also look like a secret.
    pattern: &'static str,
}

const SHAPES: [Shape; 17] = [
    Shape {
        name: "a private key",
        cues: &["private key"],
        pattern: r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[^-]|-[^-])*(?:-----END [A-Z ]*-----)?",
    },
    Shape {
        name: "an AWS access key",
        cues: &["akia", "asia"],
        pattern: r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    },
    Shape {
        name: "a GitHub token",
        cues: &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        pattern: r"\b(?:gh[pousr]_[A-Za-z0-9]{20}[A-Za-z0-9]*|github_pat_\w{20}\w*)",
    },
    Shape {
        name: "a GitLab token",
        cues: &["glpat-"],
        pattern: r"\bglpat-[\w-]{16}[\w-]*",
    },
    Shape {
        name: "a Slack token",
        cues: &["xox", "hooks.slack.com"],
        pattern: r"\bxox[abeprs]-[A-Za-z0-9-]{10}[A-Za-z0-9-]*|hooks\.slack\.com/services/T\w+/B\w+/\w{16}\w*",
    },
    Shape {
        name: "an API key",
        cues: &["sk-", "k_live_", "k_test_", "whsec_"],
        pattern: r"\b(?:sk-(?:(?:ant|proj)-[\w-]{20}|[A-Za-z0-9]{20})|[sr]k_(?:live|test)_\w{16}|whsec_\w{20})[\w-]*",
    },
    Shape {
        name: "a Google API key",
        cues: &["aiza"],
        pattern: r"\bAIza[\w-]{30}[\w-]*",
    },
    Shape {
        name: "a registry token",
        cues: &["npm_", "pypi-", "hf_", "dckr_pat_"],
        pattern: r"\b(?:(?:npm|hf)_[A-Za-z0-9]{30}|pypi-Ag[\w-]{30}|dckr_pat_[\w-]{20})[\w-]*",
    },
    Shape {
        name: "a SendGrid key",
        cues: &["sg."],
        pattern: r"\bSG\.[\w-]{16}[\w-]*\.[\w-]{16}[\w-]*",
    },
    Shape {
        name: "a JSON web token",
        cues: &["eyj"],
        pattern: r"\beyJ[\w-]{8}[\w-]*\.eyJ[\w-]+\.[\w-]{8}[\w-]*",
    },
    Shape {
        name: "a password in a URL",
        cues: &["://"],
        pattern: r"://[^\s/:@]*:(?<password>[^\s/@]+)@",
    },
    Shape {
        name: "an authorization header",
        cues: &["bearer ", "authorization:"],
        pattern: r"(?i:bearer|authorization:\s*(?:basic|token))\s+(?<value>[\w.~+/=-]{16}[\w.~+/=-]*)",
    },
    Shape {
        name: "a password or key with its value",
        cues: &["pass", "pwd", "secret", "token", "key", "credential"],
        pattern: r#"(?i:pass(?:word|wd|phrase)|_pass|pwd|secret|token|credentials?|(?:api|access|secret|private|account|auth|signing|encryption|license)[_ -]?key|(?-i:_KEY(?:_BASE)?))["'`*]*(?:\s*(?::=|=>|[:=>])\**\s*|(?:\s+for\s+\w+)?\s+is\s+)["'`]?(?<value>[^\s"'`,;<]+)"#,
    },
    Shape {
        name: "a password or key after its name",
        cues: &["--pass", "--token", "--secret", "-key ", "api key "],
        pattern: r#"(?i:--(?:password|token|secret|api-key)|api key)\s+["'`]?(?<value>[^\s"'`,;]+)"#,
    },
    Shape {
        name: "a password in a command",
        cues: &["curl ", "mysql"],
        pattern: r#"(?:curl .*(?:-u|--user) ["']?[\w.@-]+:|mysql\w* (?:.* )?-p)(?<password>[^\s"'`]+)"#,
    },
    Shape {
        name: "a token in a URL",
        cues: &["://"],
        pattern: r"(?:[?&](?i:sig|signature|key|x-amz-signature)=|discord(?:app)?\.com/api/webhooks/\d+/)(?<value>[\w%+/=-]{20}[\w%+/=-]*)|://\w{24}\w*@",
    },
    Shape {
        name: "a service's token",
        cues: &[
            "ya29.",
            "gocspx-",
            "hvs.",
            "_v1_",
            "shpat_",
            "age-secret",
            "atatt",
            "gsk_",
            "glsa_",
            "tskey-",
            "sbp_",
            "lin_api_",
        ],
        pattern: r"\b(?:ya29\.|GOCSPX-|hvs\.|do[opr]_v1_|shpat_|AGE-SECRET-KEY-|ATATT|gsk_|glsa_|tskey-|sbp_|lin_api_)(?:[a-z]+-)?[A-Za-z0-9][\w-]{19}[\w=-]*",
    },
];

/// Names the first credential in `text`, with the offset where it begins.
pub fn find_credential(text: &str) -> Option<(&'static str, usize)> {
    find_all(text)
        .first()
        .map(|(name, range)| (*name, range.start))
}

/// Replaces every credential in `text`.
pub fn redact(text: &str) -> String {
    let mut found = find_all(text);
    found.sort_by_key(|(_, range)| range.start);
    let (mut out, mut done) = (Vec::new(), 0);
    for (_, range) in found {
        if range.start >= done {
            out.extend(&text.as_bytes()[done..range.start]);
            out.extend(b"[redacted]");
        }
        done = done.max(range.end);
    }
    out.extend(&text.as_bytes()[done..]);
    String::from_utf8_lossy(&out).into_owned()
}

fn find_all(text: &str) -> Vec<(&'static str, Range<usize>)> {
    static COMPILED: [OnceLock<Regex>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];
    let lower = text.to_ascii_lowercase();
    let mut found = Vec::new();
    for (shape, compiled) in SHAPES.iter().zip(&COMPILED) {
        if !shape.cues.iter().any(|cue| lower.contains(cue)) {
            continue;
        }
        for hit in compiled
            .get_or_init(|| ascii_regex(shape.pattern))
            .captures_iter(text.as_bytes())
        {
            let group = |name| {
                hit.name(name)
                    .map(|value| (String::from_utf8_lossy(value.as_bytes()), value.range()))
            };
            let range = match (group("password"), group("value")) {
                (Some((password, range)), _) => Some(range).filter(|_| !is_placeholder(&password)),
                (_, Some((value, range))) => Some(range).filter(|_| looks_secret(&value)),
                _ => hit.get(0).map(|whole| whole.range()),
            };
            found.extend(range.map(|range| (shape.name, range)));
        }
    }
    found
}

/// Compiles one of our own patterns. Without Unicode tables that takes microseconds, not milliseconds.
pub(super) fn ascii_regex(pattern: &str) -> Regex {
    RegexBuilder::new(pattern)
        .unicode(false)
        .build()
        .expect("the built-in patterns are valid")
}

/// Whether it stands for a value: `$TOKEN`, `<password>`, `****`.
fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    value.starts_with(['$', '<', '{', '[', '%', '*', '&', '(', '…'])
        || value.contains("...")
        || value.chars().all(|c| c.is_ascii_uppercase() || c == '_')
        || ["xxx", "your", "example", "placeholder", "redacted"]
            .iter()
            .any(|word| lower.contains(word))
        || [
            "pass", "password", "passwd", "pwd", "pw", "secret", "token", "postgres", "changeme",
        ]
        .contains(&lower.as_str())
}

/// Whether it is words and short numbers with separators, like `postgres-auth-2024` or `projects/1/secrets/jwt`.
fn is_name(value: &str) -> bool {
    let parts: Vec<&str> = value.split(['.', '_', '-', '/', ':']).collect();
    let is_word = |part: &&str| part.chars().all(char::is_alphabetic);
    let is_plain =
        |part: &&str| is_word(part) || part.len() <= 3 || part.chars().all(|c| c.is_ascii_digit());
    let words = parts
        .iter()
        .filter(|part| part.len() > 2)
        .filter(|part| is_word(part))
        .count();
    parts.iter().all(is_plain)
        && (words >= 2
            || (parts.len() > 1 && value.chars().filter(char::is_ascii_digit).count() < 4))
}

/// Whether an assigned value is a secret itself, not prose, a type or an expression that yields one.
fn looks_secret(value: &str) -> bool {
    let value = value.trim_end_matches(['.', ')', ':', '}', ']']);
    let has = |test: fn(&char) -> bool| value.chars().filter(test).count();
    let (digits, upper, lower) = (
        has(char::is_ascii_digit),
        has(char::is_ascii_uppercase),
        has(char::is_ascii_lowercase),
    );
    let is_expression = value.contains(['(', '[', '<', '{'])
        || value.contains("::")
        || value.starts_with(['/', '~', '.'])
        || (value.contains('.')
            && digits < 4
            && value
                .split('.')
                .all(|part| part.starts_with(char::is_alphabetic)))
        || is_name(value);
    let is_term = [
        "base64", "base32", "base58", "sha256", "sha512", "uint8", "int64", "oauth2", "ed25519",
        "argon2", "pbkdf2", "aes256",
    ]
    .iter()
    .any(|term| value.to_ascii_lowercase().contains(term));
    let mixed = digits > 0 && upper + lower > 0 && value.len() >= 7;
    let random_letters = value.len() >= 20 && upper * 3 > value.len() && lower * 3 > value.len();
    value.is_ascii()
        && !is_placeholder(value)
        && !is_term
        && (random_letters || (mixed && !is_expression))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_is_found_and_redacted() {
        let body = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";
        let samples = [
            format!("-----BEGIN RSA {} KEY-----\n{body}", "PRIVATE"),
            format!("AKIA{}", "Q7".repeat(8)),
            format!("ghp_{body}"),
            format!("glpat-{body}"),
            format!("xoxb-{body}"),
            format!("sk-ant-{body}"),
            format!("AIza{body}"),
            format!("npm_{body}"),
            format!("SG.{body}.{body}"),
            format!("eyJ{body}.eyJ{body}.{body}"),
            format!("postgres://app:{}@db/main", &body[..9]),
            format!("Authorization: Bearer {body}"),
            format!("DB_PASSWORD={}", &body[..9]),
            format!("deploy --token {body}"),
            format!("curl -s -u admin:{} host", &body[..9]),
            format!("https://blobs.test/a?sv=1&sig={body}"),
            format!("hvs.{body}"),
        ];
        for (sample, shape) in samples.iter().zip(&SHAPES) {
            let text = format!("Use {sample}");
            assert_eq!(
                find_credential(&text).map(|found| found.0),
                Some(shape.name),
                "{sample}"
            );
            assert!(
                !redact(&text).contains(&body[..9]) && redact(&text).contains("[redacted]"),
                "{sample}"
            );
        }
        for form in [
            "the password for staging is X.",
            "DB_PASS=X",
            "SECRET_KEY_BASE=X",
            "**Password:** X",
            "<password>X</password>",
        ] {
            assert!(
                find_credential(&form.replace('X', &format!("hunter{}", 22))).is_some(),
                "{form}"
            );
        }
    }

    #[test]
    fn talk_about_credentials_is_not_one() {
        for text in [
            "apiKey: env.API_KEY",
            "token = config.auth.v2Token",
            "password: ${DB_PASSWORD}",
            "postgres://user:password@host/db",
            "The token is base64-encoded and the secret is rotated weekly",
            "HTTPAuthToken: *Secret",
            "existingSecret: postgres-auth-2024",
            "The signing secret is projects/123456/secrets/jwt/versions/3",
            "Set cache_key: build-v2 and pass --token $TOKEN to mysql -p",
            "secret: arn:aws:secretsmanager",
            "Send a Bearer token-in-the-header-only",
            "the task-scheduler-configuration-loader module",
        ] {
            assert_eq!(find_credential(text), None, "{text}");
        }
    }
}
