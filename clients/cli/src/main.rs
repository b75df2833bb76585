//! The `mird` command.

#[cfg(feature = "service")]
mod commands;
mod excerpt;
mod llc;

use std::process::ExitCode;

/// The exit status for a bug in mird.
const INTERNAL_ERROR: u8 = 70;

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let status = std::panic::catch_unwind(move || match arguments.next().as_deref() {
        Some("llc") => llc::main(arguments),
        #[cfg(feature = "service")]
        _ => commands::main(),
        #[cfg(not(feature = "service"))]
        _ => {
            eprintln!("error: this build has only `mird llc`");
            1
        }
    });
    ExitCode::from(status.unwrap_or(INTERNAL_ERROR))
}
