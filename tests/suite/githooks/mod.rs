//! The git hooks, in the ways that people use git.

mod commits;
mod hook_files;
mod integration;
mod output;
mod tools;
