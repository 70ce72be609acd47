//! Drives the real binary and real git in scratch repositories.
//!
//! `GIT_MEMORY_TEST_GIT` names another git program to test against.

#![cfg(unix)]

mod build;
mod check;
mod deliver;
mod drift;
mod engines;
mod facts;
mod layers;
mod manual;
mod map;
mod reliability;
mod share;
mod simulation;
mod support;
mod workflows;
