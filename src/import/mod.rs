//! Reads the notes that other tools keep.
