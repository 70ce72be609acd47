//! Ranks facts against a query. Pure.
