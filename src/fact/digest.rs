//! The one hash that is stored in files.

use sha2::{Digest, Sha256};

/// The first 16 hex digits of the text's SHA-256. Stored in files, so it can never change.
pub fn digest(text: &str) -> String {
    Sha256::digest(text)
        .iter()
        .take(8)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
