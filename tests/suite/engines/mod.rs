//! Engine hooks, their installation and capture.
