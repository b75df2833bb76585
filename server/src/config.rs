//! The daemon's settings, which are also the flags of `mird serve`.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;

use bytesize::ByteSize;
use clap::{Args, Parser};

/// What a service may use.
#[derive(Args, Clone, Debug, Default)]
pub struct Config {
    /// Keep sessions and results in this folder, or in Valkey or Redis at a redis:// URL
    #[arg(long, env = "MIRD_STORE", value_name = "URL", hide_env_values = true)]
    pub store: Option<String>,
    /// Have this llc run the stages that are not native
    #[arg(long, env = "MIRD_LLC", value_name = "PATH")]
    pub llc: Option<PathBuf>,
    /// The limits.
    #[command(flatten)]
    pub limits: Limits,
}

/// Where a daemon listens, and whom it answers.
#[derive(Args, Clone, Debug)]
pub struct Listen {
    /// The address; port 0 picks a free one. Beyond loopback, a token is required
    #[arg(long, default_value = "127.0.0.1:7411", value_name = "ADDRESS")]
    pub listen: SocketAddr,
    /// Read the bearer token from this file, rather than from MIRD_TOKEN
    #[arg(long, value_name = "PATH")]
    pub token_file: Option<PathBuf>,
    /// Also answer requests for this host name, as behind a proxy
    #[arg(long, value_name = "NAME")]
    pub allow_host: Vec<String>,
    /// Also answer pages from this origin, such as https://tools.example.com
    #[arg(long, value_name = "ORIGIN")]
    pub allow_origin: Vec<String>,
}

/// The limits past which a call is refused.
#[derive(Parser, Clone, Debug)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// The size of one request or response
    #[arg(long, default_value = "384MiB", value_name = "SIZE")]
    pub max_request_bytes: ByteSize,
    /// The size of one module's text
    #[arg(long, default_value = "256MiB", value_name = "SIZE")]
    pub max_module_bytes: ByteSize,
    /// The calls in one batch
    #[arg(long, default_value_t = 100, value_name = "N")]
    pub max_batch: u32,
    /// How deeply a call's parameters nest
    #[arg(long, default_value_t = 16, value_name = "N")]
    pub max_nesting: u32,
    /// Open sessions
    #[arg(long, default_value_t = 1024, value_name = "N")]
    pub max_sessions: u32,
    /// The modules of one session
    #[arg(long, default_value_t = 4096, value_name = "N")]
    pub max_modules: u32,
    /// The recent runs that a session keeps; older ones expire
    #[arg(long, default_value_t = 64, value_name = "N")]
    pub max_runs: u32,
    /// The text that sessions hold in memory (with --store: that one session holds), and that of requests being read
    #[arg(long, default_value = "2GiB", value_name = "SIZE")]
    pub max_held_bytes: ByteSize,
    /// Parsed modules and results in memory; the least recently used make room
    #[arg(long, default_value = "2GiB", value_name = "SIZE")]
    pub max_cache_bytes: ByteSize,
    /// Calls that are running or waiting
    #[arg(long, default_value_t = 256, value_name = "N")]
    pub max_queue: u32,
    /// Open connections
    #[arg(long, default_value_t = 1024, value_name = "N")]
    pub max_connections: u32,
    /// The time that one call takes
    #[arg(long, default_value_t = 300, value_name = "SECONDS")]
    pub max_run_seconds: u64,
    /// How long an unused session, or a stored result, is kept
    #[arg(long, default_value_t = 3600, value_name = "SECONDS")]
    pub max_idle_seconds: u64,
    /// The address space of one llc process
    #[arg(long, default_value = "8GiB", value_name = "SIZE")]
    pub max_llc_bytes: ByteSize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits::parse_from(["mird"])
    }
}

impl Limits {
    pub(crate) fn by_flag(&self) -> BTreeMap<String, u64> {
        let all = [
            ("request-bytes", self.max_request_bytes.0),
            ("module-bytes", self.max_module_bytes.0),
            ("batch", self.max_batch.into()),
            ("nesting", self.max_nesting.into()),
            ("sessions", self.max_sessions.into()),
            ("modules", self.max_modules.into()),
            ("runs", self.max_runs.into()),
            ("held-bytes", self.max_held_bytes.0),
            ("cache-bytes", self.max_cache_bytes.0),
            ("queue", self.max_queue.into()),
            ("connections", self.max_connections.into()),
            ("run-seconds", self.max_run_seconds),
            ("idle-seconds", self.max_idle_seconds),
            ("llc-bytes", self.max_llc_bytes.0),
        ];
        all.into_iter().map(|(name, value)| (format!("--max-{name}"), value)).collect()
    }
}
