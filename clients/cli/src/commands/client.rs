//! Calls the service, in this process or at a URL.

use std::path::PathBuf;

use clap::Args;
use mird_protocol::{Error, Result, SessionClose, SessionCreate};
use mird_server::{Config, Handle, Limits, Service};
use serde::Deserialize;
use tokio::runtime::Runtime;

use super::failure;

/// The time limit of an embedded service, whose one user can press Ctrl-C.
const A_DAY: u64 = 24 * 60 * 60;

/// Which service answers.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Service")]
pub struct Connection {
    /// Use the daemon at this URL, with the token in MIRD_TOKEN, rather than an embedded one
    #[arg(long, value_name = "URL")]
    server: Option<String>,
    /// Have this llc run the stages that are not native, such as those from LLVM IR to MIR
    #[arg(long, env = "MIRD_LLC", value_name = "PATH")]
    llc: Option<PathBuf>,
}

enum Transport {
    Embedded(Box<Service>, Runtime),
    Remote(ureq::Agent, String),
}

/// One session with a service.
pub struct Client {
    transport: Transport,
    pub session: String,
}

#[derive(Deserialize)]
struct Response<T> {
    result: Option<T>,
    error: Option<Complaint>,
}

/// An error, whose data is not mird's if the JSON-RPC layer itself refused the request.
#[derive(Deserialize)]
struct Complaint {
    message: String,
    #[serde(default)]
    data: serde_json::Value,
}

impl Connection {
    pub fn open(&self) -> Result<Client> {
        let transport = match &self.server {
            Some(url) => {
                #[allow(deprecated, reason = "the other provider is a large C library that is slow to build")]
                let provider = rustls::crypto::ring::default_provider();
                // This fails only if a provider is installed already.
                _ = provider.install_default();
                Transport::Remote(ureq::Agent::config_builder().http_status_as_error(false).build().into(), url.clone())
            }
            None => {
                let limits = Limits { max_run_seconds: A_DAY, max_idle_seconds: 365 * A_DAY, ..Limits::default() };
                let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failure)?;
                Transport::Embedded(
                    Service::new(Config { store: None, llc: self.llc.clone(), limits })?.into(),
                    runtime,
                )
            }
        };
        let mut client = Client { transport, session: String::new() };
        client.session = client.call(SessionCreate {})?.session;
        Ok(client)
    }
}

impl Client {
    pub fn call<C: Handle>(&self, call: C) -> Result<C::Answer> {
        match &self.transport {
            Transport::Embedded(service, runtime) => runtime.block_on(service.call(call, None)),
            Transport::Remote(agent, url) => post(agent, url, call),
        }
    }
}

fn post<C: Handle>(agent: &ureq::Agent, url: &str, call: C) -> Result<C::Answer> {
    let unreachable = |error: ureq::Error| failure(format!("no answer from {url}: {error}"));
    let mut request = agent.post(url).content_type("application/json");
    if let Ok(token) = std::env::var("MIRD_TOKEN") {
        request = request.header("authorization", format!("Bearer {}", token.trim()));
    }
    let body = serde_json::json!({"jsonrpc": "2.0", "id": 1, "method": C::METHOD, "params": call});
    let mut response = request.send(body.to_string()).map_err(unreachable)?;
    let text = response.body_mut().with_config().limit(u64::MAX).read_to_string().map_err(unreachable)?;
    match serde_json::from_str(&text) {
        Ok(Response { result: Some(answer), .. }) => Ok(answer),
        Ok(Response { error: Some(Complaint { message, data }), .. }) => {
            Err(Error { message, data: serde_json::from_value(data).unwrap_or_default() })
        }
        _ => Err(failure(format!("{url} answered {}: {:.300}", response.status(), text.trim()))),
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if matches!(self.transport, Transport::Remote(..)) && !self.session.is_empty() {
            // Left open, the session expires by itself.
            _ = self.call(SessionClose { session: self.session.clone() });
        }
    }
}
