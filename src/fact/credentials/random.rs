//! Finds tokens that no list knows, by how unlike words they are.
//!
//! A name such as `parseHttp2FrameHeaderV1` falls into a few long pieces, most of them words. A drawn
//! string changes between capitals, small letters and digits about every second character.

use std::ops::Range;

const SHORTEST: usize = 24;
/// Ids and digests in one letter case are common, and nearly all shorter than this.
const SHORTEST_IN_ONE_CASE: usize = 32;

/// What begins a checksum, a public key or an object's id. These are random and harmless.
const PUBLIC: [&str; 20] = [
    "sha1-",
    "sha256-",
    "sha384-",
    "sha512-",
    "AAAAB3Nza",
    "AAAAC3Nza",
    "iVBORw0K",
    "pk_",
    "price_",
    "prod_",
    "cus_",
    "acct_",
    "sub_",
    "evt_",
    "pi_",
    "req_",
    "msg_",
    "toolu_",
    "call_",
    "session_",
];
/// What makes the hex digits after it a key, where alone they would be a hash.
const KEY_PREFIXES: [&str; 10] = [
    "key", "sk", "pat", "api", "tok", "token", "secret", "live", "dapi", "pul",
];

/// The runs of `text` that look drawn at random, and are not known to be public.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/_-".contains(byte);
    let (mut found, mut start) = (Vec::new(), 0);
    for run in text.as_bytes().split(|byte| !is_part(byte)) {
        let range = start..start + run.len();
        start = range.end + 1;
        if run.len() < SHORTEST {
            continue;
        }
        let run = &text[range.clone()];
        if (is_random(run) || is_hex_key(run)) && !is_public(&text[..range.start], run) {
            found.push(range);
        }
    }
    found
}

fn is_public(before: &str, run: &str) -> bool {
    let word = before.rsplit(char::is_whitespace).next().unwrap_or(before);
    // A document's address has its id in the path. A query may well hold a key.
    let is_in_address = word.contains("://") && !word.contains('?');
    let is_labelled = ["base64,", "SHA256:", "h1:"]
        .iter()
        .any(|label| word.ends_with(label));
    is_in_address
        || is_labelled
        || run.starts_with('/')
        || PUBLIC.iter().any(|prefix| run.starts_with(prefix))
}

fn is_hex_key(run: &str) -> bool {
    let Some((prefix, digits)) = run.rsplit_once(['-', '_']) else {
        return false;
    };
    digits.len() >= SHORTEST_IN_ONE_CASE
        && is_hex(digits)
        && prefix
            .split(['-', '_'])
            .any(|word| KEY_PREFIXES.contains(&word))
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `run` is long, and looks drawn at random rather than written.
pub fn is_random(run: &str) -> bool {
    let parts = || run.split(|c: char| !c.is_ascii_alphanumeric());
    // Paths, hashes and UUIDs have no long part other than hex digits.
    if !parts().any(|part| part.len() >= 12 && !is_hex(part)) {
        return false;
    }
    let pieces: Vec<&str> = parts()
        .filter(|part| part.len() < 12 || !is_hex(part))
        .flat_map(pieces)
        .collect();
    let length: usize = pieces.iter().map(|piece| piece.len()).sum();
    let in_words: usize = pieces
        .iter()
        .filter(|piece| is_wordlike(piece))
        .map(|piece| piece.len())
        .sum();
    let has = |test: fn(&u8) -> bool| run.as_bytes().iter().any(test);
    if has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) {
        length >= SHORTEST && pieces.len() * 3 >= length && in_words * 5 < length * 2
    } else {
        // One letter case gives longer runs of letters, so only the digits among them tell.
        parts()
            .any(|part| part.len() >= SHORTEST_IN_ONE_CASE && !is_hex(part) && changes(part) >= 6)
    }
}

fn is_wordlike(piece: &str) -> bool {
    let vowels = piece.bytes().filter(|byte| b"aeiouyAEIOUY".contains(byte));
    piece.len() >= 4 && vowels.count() * 4 >= piece.len()
}

/// Splits `parseHTTPFrame2` into `parse`, `HTTP`, `Frame` and `2`.
fn pieces(part: &str) -> Vec<&str> {
    let bytes = part.as_bytes();
    let (mut found, mut start) = (Vec::new(), 0);
    for at in 1..bytes.len() {
        let (last, this) = (bytes[at - 1], bytes[at]);
        let opens_word = this.is_ascii_uppercase()
            && (last.is_ascii_lowercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase));
        if opens_word || last.is_ascii_digit() != this.is_ascii_digit() {
            found.push(&part[start..at]);
            start = at;
        }
    }
    found.extend((start < part.len()).then(|| &part[start..]));
    found
}

/// How often `part` changes between digits and other characters.
pub fn changes(part: &str) -> usize {
    let pairs = part.as_bytes().windows(2);
    pairs
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearly_every_drawn_token_is_found() {
        let base36: Vec<char> = ('a'..='z').chain('0'..='9').collect();
        let base62: Vec<char> = base36.iter().copied().chain('A'..='Z').collect();
        let base64: Vec<char> = base62.iter().copied().chain(['-', '_']).collect();
        let mut rng = fastrand::Rng::with_seed(1);
        for alphabet in [base36, base62, base64] {
            let mut found = 0;
            for _ in 0..1000 {
                let token: String = (0..40).map(|_| rng.choice(&alphabet).unwrap()).collect();
                found += find(&format!("Send acme_{token} with it.")).len();
            }
            assert!(
                found >= 950,
                "{found} of 1,000 from {} signs",
                alphabet.len()
            );
        }
    }

    #[test]
    fn names_hashes_and_addresses_are_not() {
        let drawn = "q7Rk2Zp9".repeat(4);
        for text in [
            "parseHttp2FrameHeaderV1WithTLS13Fallback".into(),
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 and ECDHE-RSA-CHACHA20-POLY1305".into(),
            "src/main/java/io/k8s/api/v1beta1/S3BucketV2IOUtil.java".into(),
            "20261017-201344-9f2c41d07be3a655 3f2504e0-4f89-41d3-9a0c-0305e82c3301".into(),
            format!("commit {0} in Cache-{0}", "9f2c41d07b".repeat(4)),
            format!("See https://docs.example.com/d/{drawn}/edit"),
            format!("The lock file pins sha512-{drawn}== and price_{drawn}"),
        ] {
            assert!(find(&text).is_empty(), "{text}");
        }
    }
}
