//! Wrong calls and wrong input.

use serde_json::json;

use crate::support::*;

#[test]
fn an_unknown_name_is_typed_and_gets_a_suggestion() {
    let daemon = Daemon::start(&[]);
    let run = json!({"text": example("saxpy.mir")});
    let cases = [
        (json!({"passes": ["gredy"]}), "unknownPass", "gredy", "greedy"),
        (json!({"target": {"cpu": "gfx9422"}}), "unknownTarget", "gfx9422", "gfx942"),
        (json!({"options": {"stressRegaloc": 2}}), "unknownOption", "stressRegaloc", "stressRegalloc"),
        (json!({"functions": ["saxpi"]}), "unknownFunction", "saxpi", "saxpy"),
    ];
    for (mistake, kind, name, suggestion) in cases {
        let error = daemon.try_call("pipeline.run", with(&run, mistake)).unwrap_err();
        assert_eq!(error["data"], json!({"kind": kind, "name": name, "suggestion": suggestion}));
    }
    let error = daemon.try_call("pipeline.run", with(&run, json!({"file": "input.mir"}))).unwrap_err();
    assert_eq!(error["code"], -32602);
    assert!(error["message"].as_str().unwrap().contains("unknown field `file`"));
}

#[test]
fn a_start_that_mird_lacks_is_refused_with_the_llc_command() {
    let daemon = Daemon::start(&[]);
    let error = daemon
        .try_call("pipeline.run", json!({"text": example("saxpy.mir"), "startBefore": "machine-cse"}))
        .unwrap_err();
    assert_eq!(error["data"]["kind"], "unsupported");
    assert!(
        error["message"].as_str().unwrap().contains("-start-before=machine-cse -stop-before=detect-dead-lanes"),
        "{error}"
    );
}

#[test]
fn a_broken_function_leaves_the_others_standing() {
    let daemon = Daemon::start(&[]);
    let function = |name, opcode| format!("---\nname: {name}\nbody: |\n  bb.0:\n    {opcode} 0\n...\n");
    let session = daemon.session_with(&(function("bad", "S_ENDPMG") + &function("good", "S_ENDPGM")));
    let run = daemon.call("pipeline.run", json!({"session": session, "module": "m"}));
    let found = &run["diagnostics"][0];
    assert_eq!((&found["function"], &found["line"], &found["column"]), (&json!("bad"), &json!(5), &json!(5)));
    assert_eq!(found["excerpt"], "    S_ENDPMG 0");
    let mir = run["mir"].as_str().unwrap();
    assert!(mir.contains("good") && !mir.contains("bad"));
    let error =
        daemon.try_call("frame.layout", json!({"session": session, "run": run["run"], "function": "bad"})).unwrap_err();
    assert_eq!(&error["data"]["diagnostics"][0], found);
}
