//! Runs `mird llc` on each file under `tests/mir`, and compares its functions with those that llc 22 printed.
//!
//! `tests/bless` writes the expected output.

use std::path::Path;
use std::process::Command;

fn check(input: &Path) -> datatest_stable::Result<()> {
    let text = std::fs::read_to_string(input)?;
    let (_, flags) =
        text.lines().next().and_then(|line| line.split_once("RUN:")).ok_or("the first line has no RUN:")?;
    let ran = Command::new(env!("CARGO_BIN_EXE_mird")).arg("llc").args(flags.split_whitespace()).arg(input).output()?;
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let printed = String::from_utf8(ran.stdout)?;
    let functions = &printed[printed.find("---\nname:").ok_or("no function was printed")?..];
    similar_asserts::assert_eq!(llc: std::fs::read_to_string(input.with_extension("out"))?, mird: functions);
    Ok(())
}

datatest_stable::harness! { { test = check, root = "tests/mir", pattern = r"\.(mir|ll)$" } }
