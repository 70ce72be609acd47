//! Unfinished work, handed from one agent to the next.
