//! Facts from the other repositories of a context.
