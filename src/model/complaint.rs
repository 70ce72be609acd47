//! Tells a program's complaint from a model's answer, where the exit status does not. Pure.
//!
//! A wrapper script may print "Error: not logged in" and exit 0. That sentence passes screening, and
//! would become the repository's overview. Only the opening is looked at, since an answer may well be
//! about errors and limits.

use serde_json::Value;

/// What engines and providers say of a login or a limit, in lower case.
const OPENINGS: [&str; 18] = [
    "not logged in",
    "please log in",
    "please run /login",
    "invalid api key",
    "authentication failed",
    "401 unauthorized",
    "429 too many requests",
    "credit balance is",
    "your credit balance is",
    "you've hit your",
    "you have reached your",
    "claude ai usage limit",
    "usage limit reached",
    "rate limit exceeded",
    "quota exceeded",
    "request timed out",
    "prompt is too long",
    "traceback (",
];

pub fn is_one(reply: &str) -> bool {
    if let Ok(Value::Object(object)) = serde_json::from_str(reply) {
        return object.get("error").is_some_and(|error| !error.is_null());
    }
    let reply = reply.trim_start_matches(|c: char| !c.is_alphanumeric());
    let lower = reply.to_lowercase();
    OPENINGS.iter().any(|opening| lower.starts_with(opening)) || has_error_label(reply)
}

/// Whether it begins like "API Error:", "[ERROR]" or "openai.RateLimitError:".
fn has_error_label(reply: &str) -> bool {
    let label = reply.split([':', ']', '(']).next().unwrap_or(reply);
    let words: Vec<&str> = label.split_whitespace().collect();
    match words[..] {
        [last] | [_, last] => {
            ["error", "fatal"]
                .iter()
                .any(|word| last.eq_ignore_ascii_case(word))
                || last.ends_with("Error")
                || last.ends_with("Exception")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_is_known_by_its_opening() {
        for reply in [
            "API Error: 529 The service is overloaded, so try again later.",
            "[ERROR] The model could not be loaded from the disk.",
            "openai.RateLimitError: Error code: 429",
            "Execution error",
            "Invalid API key · Please run /login",
            "Claude AI usage limit reached|1750000000",
            "You've hit your usage limit. Try again tomorrow.",
            "Your credit balance is too low to access the API.",
            "401 Unauthorized: the token has expired",
            r#"{"error": {"message": "The model does not exist."}}"#,
        ] {
            assert!(is_one(reply), "{reply}");
        }
        for reply in [
            "Error tracking for mobile apps: a collector and a dashboard.",
            "thiserror is a derive macro for errors.",
            "thiserror: a derive macro for errors.",
            "A proxy that answers rate limit exceeded when a client is too fast.",
            "gotcha: Invalid API key is what the gateway says when its clock is wrong.",
            r#"{"verdict": "holds", "error": null}"#,
        ] {
            assert!(!is_one(reply), "{reply}");
        }
    }
}
