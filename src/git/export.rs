//! A commit's files outside the repository.
