//! `server.info` and `rpc.discover`.

use heck::ToLowerCamelCase;
use mird_analysis::Options;
use mird_protocol::{Discover, Info, Result, ServerInfo};
use mird_target::Subtarget;

use crate::{Handle, Service};

impl Handle for ServerInfo {
    const IS_QUEUED: bool = false;

    async fn handle(self, service: &Service) -> Result<Info> {
        Ok(Info {
            version: env!("CARGO_PKG_VERSION").into(),
            llvm_version: "22.1".into(),
            passes: mird_pipeline::PASSES.iter().map(|pass| pass.name.into()).collect(),
            cpus: Subtarget::cpu_names().map(str::to_owned).collect(),
            options: Options::FLAGS
                .iter()
                .map(|(flag, help)| (flag.to_lower_camel_case(), help.trim().into()))
                .collect(),
            limits: service.limits.by_flag(),
            has_bridge: service.bridge.is_some(),
        })
    }
}

impl Handle for Discover {
    async fn handle(self, _: &Service) -> Result<serde_json::Value> {
        Ok(mird_protocol::openrpc())
    }
}
