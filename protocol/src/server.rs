//! What a server says about itself.

use std::collections::BTreeMap;

use mird_report::data;

params! {
    /// The server's version, passes, CPUs, options and limits.
    pub struct ServerInfo {}

    /// This description of the protocol, in OpenRPC.
    pub struct Discover {}
}

data! {
    /// What a server can do.
    pub struct Info {
        /// mird's version.
        pub version: String,
        /// The release of llc whose results it gives.
        pub llvm_version: String,
        /// The native passes.
        pub passes: Vec<String>,
        /// The CPUs.
        pub cpus: Vec<String>,
        /// The options of a run, each with what it does.
        pub options: BTreeMap<String, String>,
        /// The limits, by the flags of `mird serve` that set them.
        pub limits: BTreeMap<String, u64>,
        /// Whether the llc bridge is on.
        pub has_bridge: bool,
    }
}
