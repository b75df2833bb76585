//! The commands that go through the service, embedded or remote.

mod check;
mod client;
mod compare;
mod explain;
mod gate;
mod input;
mod run;
mod serve;
mod sweep;
mod text;

use clap::{Parser, Subcommand};
use mird_protocol::{Error, ErrorKind, Result};

/// LLVM's AMDGPU machine passes, run natively, explained and checked
#[derive(Parser)]
#[command(name = "mird", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Say which values spill and why, what limits occupancy, and what is in the frame
    Explain(explain::Explain),
    /// Run passes, and print their times, the registers, the spills and the frame
    Run(run::Run),
    /// Compile a function under a range of register budgets
    Sweep(sweep::Sweep),
    /// Say what differs between two files in resources and in which values spill
    Compare(compare::Compare),
    /// Fail if a function spills, or uses scratch or loses occupancy, past a limit
    Gate(gate::Gate),
    /// Prove an allocation or a frame right, or point at the instruction that is wrong
    Check(check::Check),
    /// Answer JSON-RPC over HTTP and WebSocket
    Serve(serve::Serve),
    /// Be a language server for MIR, on standard input and output
    Lsp {
        /// Accepted because some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Stand in for llc, with its flags; see `mird llc --help`
    Llc,
}

/// Runs the command line and returns its exit status.
pub fn main() -> u8 {
    let outcome = match Arguments::parse().command {
        Command::Explain(command) => command.run(),
        Command::Run(command) => command.run(),
        Command::Sweep(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Gate(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Lsp { .. } => mird_lsp::serve().map(|()| 0).map_err(failure),
        Command::Llc => unreachable!("llc's flags are not clap's, so it is started first"),
    };
    outcome.unwrap_or_else(|error| {
        if error.data.diagnostics.is_empty() {
            eprintln!("error: {}", text::harmless(&error.message));
        }
        if error.data.kind == ErrorKind::Internal { crate::INTERNAL_ERROR } else { 1 }
    })
}

/// An error of the command itself, such as a file that cannot be read.
fn failure(message: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::InvalidParams, message.to_string())
}

fn write_file(path: &std::path::Path, content: &str) -> Result<()> {
    std::fs::write(path, content).map_err(|error| failure(format!("cannot write {}: {error}", path.display())))
}
