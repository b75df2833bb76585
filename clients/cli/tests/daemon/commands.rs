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

#[test]
fn check_has_an_exit_status_for_each_verdict() {
    let folder = tempfile::tempdir().unwrap();
    let check = |bodies: &[&str]| {
        let files = bodies.iter().enumerate().map(|(index, body)| {
            let path = folder.path().join(format!("{index}.mir"));
            std::fs::write(&path, format!("---\nname: f\nbody: |\n  bb.0:\n    {body}\n...\n")).unwrap();
            path
        });
        let output = mird().args(["check", "--cpu=gfx900"]).args(files).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    let before = "%0:vgpr_32 = COPY $vgpr0\n    S_ENDPGM 0, implicit %0";
    assert_eq!(
        check(&[before, "S_ENDPGM 0, implicit $vgpr0"]),
        (0, "f: proved\n1 proved, 0 faulty, 0 undecided\n".into())
    );
    let (status, report) = check(&[before, "S_ENDPGM 0, implicit $vgpr1"]);
    assert!(status == 1 && report.contains("1.mir:5, bb.0") && report.contains("expected  %0"), "{report}");
    assert_eq!(check(&[before]).0, 2);
    assert_eq!(check(&["S_NO_SUCH_THING"]).0, 3);
    assert_eq!(mird().args(["check", "missing.mir"]).output().unwrap().status.code(), Some(3));
}

#[test]
fn mirds_own_allocation_is_checked() {
    let run = |flags: [&str; 2]| stdout(mird().args(flags).arg(example_path("saxpy.mir")).output().unwrap());
    assert!(run(["check", "--compile"]).starts_with("saxpy: proved"));
    assert_eq!(run(["gate", "--check"]), "0 of 1 function over\n");
}

#[test]
fn an_empty_file_or_one_with_no_break_spaces_is_refused_with_the_cause() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (text, cause) in [("\n".into(), "is empty"), (example("saxpy.ll").replace(' ', "\u{a0}"), "no-break spaces")] {
        std::fs::write(&file, text).unwrap();
        let output = mird().arg("gate").arg(file.path()).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stdout).contains(cause), "{output:?}");
    }
}
