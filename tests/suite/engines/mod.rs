//! Installing into engines' settings, and the calls that engines make.

mod install;
