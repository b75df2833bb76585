//! Starts a daemon and talks to it.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use serde_json::{Value, json};

/// The `mird` binary, with none of the settings that the environment may hold.
pub fn mird() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mird"));
    for variable in ["MIRD_TOKEN", "MIRD_LLC", "MIRD_STORE", "MIRD_LOG"] {
        command.env_remove(variable);
    }
    command
}

pub fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn example_path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "..", "examples", name].iter().collect()
}

pub fn example(name: &str) -> String {
    std::fs::read_to_string(example_path(name)).unwrap()
}

/// A running daemon, which is killed when dropped.
pub struct Daemon {
    pub child: Child,
    pub url: String,
    pub agent: ureq::Agent,
}

impl Daemon {
    pub fn start(flags: &[&str]) -> Daemon {
        Daemon::of(mird().args(["serve", "--listen", "127.0.0.1:0", "--log", "off"]).args(flags))
    }

    pub fn of(command: &mut Command) -> Daemon {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let url = line.trim().strip_prefix("listening on ").expect("the first line gives the address").into();
        Daemon {
            child,
            url,
            agent: ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into(),
        }
    }

    /// The status and body of the answer to a POST.
    pub fn post(&self, body: &Value, headers: &[(&str, &str)]) -> (u16, String) {
        let request = self.agent.post(&self.url).content_type("application/json");
        let mut response = headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, *value))
            .send(body.to_string())
            .unwrap();
        (response.status().as_u16(), response.body_mut().with_config().limit(u64::MAX).read_to_string().unwrap())
    }

    /// A call's result, or its error.
    pub fn try_call(&self, method: &str, params: Value) -> Result<Value, Value> {
        let mut answer: Value = serde_json::from_str(&self.post(&request(method, params), &[]).1).unwrap();
        if answer["error"].is_null() { Ok(answer["result"].take()) } else { Err(answer["error"].take()) }
    }

    pub fn call(&self, method: &str, params: Value) -> Value {
        self.try_call(method, params).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    /// A new session that holds `text` as the module `m`.
    pub fn session_with(&self, text: &str) -> Value {
        let session = self.call("session.create", json!({}))["session"].take();
        self.call("module.open", json!({"session": session, "name": "m", "text": text}));
        session
    }

    pub fn socket_url(&self) -> String {
        self.url.replace("http", "ws")
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub fn request(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

/// `base` with the fields of `more` added.
pub fn with(base: &Value, more: Value) -> Value {
    base.as_object().unwrap().clone().into_iter().chain(more.as_object().unwrap().clone()).collect()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
