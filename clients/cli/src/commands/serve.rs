//! `mird serve`.

use std::io::IsTerminal;

use clap::Args;
use mird_protocol::Result;
use mird_server::{Config, Listen, Service};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

use super::failure;

#[derive(Args)]
pub struct Serve {
    /// How much to log on standard error: off, error, warn, info (each call) or debug (each pass too)
    #[arg(long, env = "MIRD_LOG", default_value = "info", value_name = "LEVEL")]
    log: LevelFilter,
    /// Log one JSON object a line
    #[arg(long)]
    log_json: bool,
    #[command(flatten)]
    listen: Listen,
    #[command(flatten)]
    config: Config,
}

impl Serve {
    pub fn run(self) -> Result<u8> {
        // Libraries log whole messages, which hold users' code, so only mird's own events are kept.
        let own = Targets::new().with_target("mird", self.log);
        let format = tracing_subscriber::fmt::layer()
            .with_writer(std::io::stderr)
            .with_span_events(if self.log >= LevelFilter::DEBUG { FmtSpan::CLOSE } else { FmtSpan::NONE })
            .with_ansi(std::io::stderr().is_terminal());
        tracing_subscriber::registry()
            .with(own)
            .with(if self.log_json { format.json().boxed() } else { format.boxed() })
            .init();
        std::panic::set_hook(Box::new(|panic| {
            tracing::error!(at = panic.location().map(tracing::field::display), "a bug in mird")
        }));
        let service = Service::new(self.config)?;
        let serving = mird_server::serve(service, &self.listen, |address| println!("listening on http://{address}"));
        tokio::runtime::Runtime::new().map_err(failure)?.block_on(serving).map_err(failure)?;
        Ok(0)
    }
}
