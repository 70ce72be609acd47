//! Handoffs, imports and tidying.
