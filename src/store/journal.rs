//! What one change did to the store's files, so that a person can take it back.

/// One file before and after. `None` is no file.
#[derive(Clone, Debug)]
pub struct Written {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

pub type Journal = Vec<Written>;
