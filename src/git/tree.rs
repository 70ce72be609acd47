//! One tree object, read in place. Pure.
//!
//! Each entry is `MODE NAME\0` and then the object's name in bytes. git2 parses a large tree again
//! for every path that is looked up in it, so a folder of 5,000 files would cost 5,000 times that.

use std::cmp::Ordering;

const DIRECTORY: i32 = 0o040_000;

pub(super) struct Tree {
    bytes: Vec<u8>,
    entries: Vec<Span>,
    oid_length: usize,
}

/// Where an entry's name is. Its object follows the NUL at `end`.
struct Span {
    mode: i32,
    start: usize,
    end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Item<'a> {
    pub mode: i32,
    pub name: &'a [u8],
    pub oid: &'a [u8],
}

impl Item<'_> {
    pub fn is_directory(&self) -> bool {
        self.mode == DIRECTORY
    }

    /// Git sorts a directory as if its name ended in a slash.
    pub fn order(&self, other: &Item) -> Ordering {
        let shared = self.name.len().min(other.name.len());
        let next = |item: &Item| match item.name.get(shared) {
            Some(&byte) => byte,
            None if item.is_directory() => b'/',
            None => 0,
        };
        self.name[..shared]
            .cmp(&other.name[..shared])
            .then_with(|| next(self).cmp(&next(other)))
    }
}

impl Tree {
    /// `None` if `bytes` are no tree.
    pub fn parse(bytes: Vec<u8>, oid_length: usize) -> Option<Self> {
        let (mut entries, mut at) = (Vec::new(), 0);
        while at < bytes.len() {
            let mut mode: i32 = 0;
            while *bytes.get(at)? != b' ' {
                let digit = char::from(bytes[at]).to_digit(8)?;
                mode = mode.checked_mul(8)? + digit as i32;
                at += 1;
            }
            let start = at + 1;
            let end = start + memchr::memchr(0, &bytes[start..])?;
            entries.push(Span { mode, start, end });
            at = end + 1 + oid_length;
        }
        (at == bytes.len()).then_some(Self {
            bytes,
            entries,
            oid_length,
        })
    }

    /// About how much memory it takes.
    pub fn weight(&self) -> usize {
        self.bytes.len() + self.entries.len() * size_of::<Span>()
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.entries.iter().map(|span| self.item(span))
    }

    pub fn named(&self, name: &[u8]) -> Option<Item<'_>> {
        for mode in [0, DIRECTORY] {
            let wanted = Item {
                mode,
                name,
                oid: &[],
            };
            if let Ok(at) = self
                .entries
                .binary_search_by(|span| self.item(span).order(&wanted))
            {
                return Some(self.item(&self.entries[at]));
            }
        }
        None
    }

    fn item(&self, span: &Span) -> Item<'_> {
        Item {
            mode: span.mode,
            name: &self.bytes[span.start..span.end],
            oid: &self.bytes[span.end + 1..][..self.oid_length],
        }
    }
}

/// The entries that differ: each as one side has it, then as the old and the new side do. A directory
/// sorts apart from a file of the same name, so both sides are of one sort.
pub(super) fn differences<'a>(
    old: Option<&'a Tree>,
    new: Option<&'a Tree>,
) -> Vec<(Item<'a>, Option<Item<'a>>, Option<Item<'a>>)> {
    let mut olds = old.into_iter().flat_map(Tree::items).peekable();
    let mut news = new.into_iter().flat_map(Tree::items).peekable();
    let mut found = Vec::new();
    loop {
        let order = match (olds.peek(), news.peek()) {
            (None, None) => return found,
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (Some(old), Some(new)) => old.order(new),
        };
        let old = olds.next_if(|_| order.is_le());
        let new = news.next_if(|_| order.is_ge());
        if old != new
            && let Some(named) = old.or(new)
        {
            found.push((named, old, new));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directory_is_found_past_the_names_that_sort_before_its_slash() {
        let bytes = b"100644 a-b\0A100644 a.rs\0B40000 a\0C100755 a0\0D";
        let tree = Tree::parse(bytes.to_vec(), 1).unwrap();
        for (name, oid) in [("a-b", b"A"), ("a.rs", b"B"), ("a", b"C"), ("a0", b"D")] {
            assert_eq!(tree.named(name.as_bytes()).unwrap().oid, oid);
        }
        assert!(tree.named(b"a.r").is_none());
    }

    #[test]
    fn a_tree_that_is_cut_short_is_none() {
        let bytes = b"100644 a\0AB";
        for length in 1..bytes.len() {
            assert!(Tree::parse(bytes[..length].to_vec(), 2).is_none());
        }
    }
}
