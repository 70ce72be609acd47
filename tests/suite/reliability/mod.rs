//! Concurrent writers, crashes, limits and caches.
