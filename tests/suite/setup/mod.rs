//! `init`, `doctor` and `uninstall`, and the kinds of repository that they set up.

mod doctor;
mod init;
mod neighbours;
mod output;
mod repositories;
