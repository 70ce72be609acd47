//! `init`, `doctor` and `uninstall`, and the kinds of repository that they set up.

mod doctor;
mod init;
mod output;
mod repositories;
