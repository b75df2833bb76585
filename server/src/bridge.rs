//! Has the operator's llc run the stages that mird lacks.
//!
//! llc gets no shell, no environment beyond its search paths, and a private folder. Its flags are made
//! here from names that mird knows, and always stop it before it emits anything.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use mird_protocol::{Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::OnceCell;

use crate::cache::Key;
use crate::module::Module;
use crate::{Limits, Service};

/// The lines of llc's complaint that are passed on, and the characters of each.
const MAX_COMPLAINT: (usize, usize) = (12, 400);

pub(crate) struct Bridge {
    program: PathBuf,
    /// What `llc --version` prints, which tells its results from another llc's.
    version: OnceCell<Vec<u8>>,
}

pub(crate) enum Input {
    Ir(Bytes),
    Mir(Bytes),
}

impl Input {
    pub fn of(module: &Module) -> Input {
        let bytes = module.bytes();
        if module.unit.is_ir() { Input::Ir(bytes) } else { Input::Mir(bytes) }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Output {
    pub mir: Arc<String>,
    pub micros: u64,
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Bridge, format!("llc failed: {cause}"))
}

impl Bridge {
    pub fn new(program: PathBuf) -> Result<Bridge> {
        let is_path = program.components().count() > 1;
        let program = if is_path { std::path::absolute(program).map_err(failed)? } else { program };
        Ok(Bridge { program, version: OnceCell::new() })
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        let search_paths = std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "LD_LIBRARY_PATH");
        command.env_clear().envs(search_paths).env("LLVM_DISABLE_SYMBOLIZATION", "1").kill_on_drop(true);
        command
    }

    async fn version(&self) -> Result<&Vec<u8>> {
        let ask = || async { self.command().arg("--version").output().await.map(|output| output.stdout) };
        self.version
            .get_or_try_init(ask)
            .await
            .map_err(|error| failed(format!("cannot start {}: {error}", self.program.display())))
    }

    async fn run(&self, flags: &[String], language: &str, input: &[u8], limits: &Limits) -> Result<Output> {
        let folder = tempfile::tempdir().map_err(failed)?;
        let (output, complaints) = (folder.path().join("output.mir"), folder.path().join("stderr"));
        let start = Instant::now();
        let mut command = self.command();
        command.args(flags).args(["-x", language, "-o", "output.mir"]).current_dir(folder.path());
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(std::fs::File::create(&complaints).map_err(failed)?);
        let mut child = command.spawn().map_err(failed)?;
        // llc waits for its input, so the limits hold before it does any work.
        restrain(child.id(), limits).map_err(failed)?;
        if let Some(mut pipe) = child.stdin.take() {
            // If llc stops reading, its exit status says why.
            _ = pipe.write_all(input).await;
        }
        let status = child.wait().await.map_err(failed)?;
        if !status.success() {
            return Err(failed(format!("{status}\n{}", complaint(&complaints).await)));
        }
        let mir = tokio::fs::read_to_string(output).await.map_err(failed)?.into();
        Ok(Output { mir, micros: start.elapsed().as_micros() as u64 })
    }
}

async fn complaint(path: &Path) -> String {
    let bytes = tokio::fs::read(path).await.unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().take_while(|line| !line.starts_with("PLEASE submit")).take(MAX_COMPLAINT.0);
    lines.map(|line| &line[..line.floor_char_boundary(MAX_COMPLAINT.1)]).collect::<Vec<_>>().join("\n")
}

#[cfg(target_os = "linux")]
fn restrain(process: Option<u32>, limits: &Limits) -> std::io::Result<()> {
    use rlimit::Resource;
    let bounds =
        [(Resource::AS, limits.max_llc_bytes.0), (Resource::FSIZE, limits.max_module_bytes.0), (Resource::CORE, 0)];
    let Some(process) = process else { return Ok(()) };
    bounds
        .into_iter()
        .try_for_each(|(resource, most)| rlimit::prlimit(process as i32, resource, Some((most, most)), None))
}

#[cfg(not(target_os = "linux"))]
fn restrain(_: Option<u32>, _: &Limits) -> std::io::Result<()> {
    Ok(())
}

impl Service {
    /// The MIR that llc makes of `input`. The call's deadline bounds its time.
    pub(crate) async fn run_llc(&self, bridge: &Bridge, flags: Vec<String>, input: Input) -> Result<Arc<Output>> {
        let (language, bytes) = match &input {
            Input::Ir(bytes) => ("ir", bytes),
            Input::Mir(bytes) => ("mir", bytes),
        };
        let key = Key::of(("llc", bridge.version().await?, &flags, language, bytes));
        let run = async {
            let _thread = self.pool.reserve().await;
            bridge.run(&flags, language, bytes, &self.limits).await.map(Arc::new)
        };
        Ok(self.cache.stored(key, Box::pin(run)).await?.value)
    }
}
