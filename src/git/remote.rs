//! Copies of other repositories.
