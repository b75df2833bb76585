//! mird's JSON-RPC requests, responses and error codes.
