//! The stated limits on input.

use std::fmt::{self, Display};
use std::io::{self, Read};

/// The most facts that a store may hold.
pub const STORE_FACTS: usize = 100_000;

pub const FACT_FILE: Limit = Limit {
    bytes: 256 << 10,
    what: "a fact file",
};
pub const MAP_FILE: Limit = Limit {
    bytes: 8 << 20,
    what: "a map file",
};
pub const PAYLOAD: Limit = Limit {
    bytes: 16 << 20,
    what: "an engine's payload",
};

/// A cap on the size of one kind of input. Displays as "the 256 KiB limit for a fact file".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub bytes: usize,
    pub what: &'static str,
}

impl Limit {
    /// Reads UTF-8 text, and stops as soon as it is past the limit.
    pub fn read(self, source: impl Read) -> io::Result<String> {
        self.text(self.read_bytes(source)?)
    }

    /// Reads one byte more than the limit at most.
    pub fn read_bytes(self, source: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(1024);
        source.take(self.bytes as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Checks bytes that are already in memory.
    pub fn text(self, bytes: Vec<u8>) -> io::Result<String> {
        self.admit(bytes.len())?;
        String::from_utf8(bytes)
            .map_err(|_| io::Error::new(io::ErrorKind::InvalidData, "it is not UTF-8 text"))
    }

    pub fn admit(self, size: usize) -> io::Result<()> {
        if size > self.bytes {
            return Err(io::Error::new(
                io::ErrorKind::FileTooLarge,
                format!("it is past {self}"),
            ));
        }
        Ok(())
    }
}

impl Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bytes >> 20 {
            0 => write!(f, "the {} KiB limit for {}", self.bytes >> 10, self.what),
            mib => write!(f, "the {mib} MiB limit for {}", self.what),
        }
    }
}
