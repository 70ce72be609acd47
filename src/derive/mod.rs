//! Facts that follow from a repository's own build and CI files.
