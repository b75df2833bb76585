//! The commands, with an embedded service and with a remote one.

use crate::support::*;

#[test]
fn a_remote_service_gives_the_same_report() {
    let daemon = Daemon::start(&[]);
    let explain =
        |flags: &[&str]| stdout(mird().arg("explain").arg(example_path("attention.mir")).args(flags).output().unwrap());
    let report = explain(&[]);
    assert!(report.starts_with("attn_d64 spills"), "{report}");
    assert!(report.lines().count() <= 40, "{report}");
    assert_eq!(explain(&["--server", &daemon.url]), report);
}

#[test]
fn the_gate_names_what_is_over_and_takes_a_baseline() {
    let gate = |flags: &[&str]| {
        let output =
            mird().arg("gate").args(["attention.mir", "saxpy.mir"].map(example_path)).args(flags).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    let (status, junit) = gate(&["--max-vgpr-spills=0", "--format=junit"]);
    assert_eq!(status, 1);
    assert!(junit.contains(r#"name="attn_d64"><failure"#) && junit.contains(r#"name="saxpy"></testcase>"#), "{junit}");

    let baseline = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&baseline, gate(&["--format=json"]).1).unwrap();
    let path = baseline.path().to_str().unwrap();
    assert_eq!(gate(&["--max-vgpr-spills=0", "--baseline", path]), (0, "0 of 2 functions over\n".into()));
    let (status, text) = gate(&["--baseline", path, "--option", "stress-regalloc=48"]);
    assert!(status == 1 && text.contains("attn_d64: "), "{text}");
}
