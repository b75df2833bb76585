//! The mird daemon: sessions, cache, work pool and transports.
