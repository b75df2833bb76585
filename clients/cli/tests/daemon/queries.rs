//! Runs and the questions about them.

use serde_json::{Value, json};

use crate::support::*;

/// The parameters that name `attn_d64` in a run of the attention example, and that run.
fn attention(daemon: &Daemon) -> (Value, Value) {
    let session = daemon.session_with(&example("attention.mir"));
    let run = daemon.call("pipeline.run", json!({"session": session, "module": "m"}));
    (json!({"session": session, "run": run["run"], "function": "attn_d64"}), run)
}

#[test]
fn a_kernel_is_run_and_explained() {
    let daemon = Daemon::start(&[]);
    let (subject, run) = attention(&daemon);
    let flags = ["llc", "-O3", "-start-before=detect-dead-lanes", "-stop-after=prologepilog"];
    assert!(run["mir"] == stdout(mird().args(flags).arg(example_path("attention.mir")).output().unwrap()));
    assert_eq!(run["provenance"]["assumed"], true);
    assert!(items(&run["passes"]).iter().any(|pass| pass["name"] == "greedy" && pass["micros"].as_u64() > Some(0)));

    let resources = daemon.call("resources.query", subject.clone());
    assert_eq!(
        (&resources["vgprs"], &resources["occupancy"], &resources["limiter"]),
        (&json!(128), &json!(4), &json!("vgprs"))
    );
    assert_eq!(resources["budgetSetBy"], r#""amdgpu-waves-per-eu"="4""#);

    let allocation = daemon.call("regalloc.query", subject.clone());
    let stores = items(&allocation["spills"]).iter().flat_map(|spill| items(&spill["stores"]));
    assert_eq!(resources["vgprSpills"], stores.map(|store| store["registers"].as_u64().unwrap()).sum::<u64>());
    assert_eq!(allocation["otherAccesses"], json!([]));
    let costliest = &allocation["spills"][0];
    assert_eq!(costliest["source"]["file"], "attention.hip");

    let why = daemon.call("regalloc.explain", with(&subject, json!({"value": costliest["vreg"]})));
    assert!(items(&why["events"]).iter().any(|event| event["kind"] == "spilled"), "{why}");

    let frame = daemon.call("frame.layout", subject.clone());
    let bytes =
        items(&frame["objects"]).iter().chain(items(&frame["padding"])).map(|part| part["size"].as_u64().unwrap());
    assert_eq!(frame["size"], bytes.sum::<u64>());
    assert_eq!(frame["size"], resources["scratchBytes"]);
    assert!(items(&frame["objects"]).iter().any(|object| items(&object["values"]).contains(&costliest["vreg"])));

    let pressure = daemon.call("pressure.query", subject);
    let peak = items(&pressure["peaks"]).iter().find(|peak| peak["file"] == "vgpr").unwrap();
    assert_eq!(
        peak["registers"],
        items(&peak["live"]).iter().map(|value| value["registers"].as_u64().unwrap()).sum::<u64>()
    );
    assert_eq!(peak["forcedSpills"], peak["registers"].as_u64().unwrap() - 128);
}

#[test]
fn the_timeline_pages_through_each_pass() {
    let daemon = Daemon::start(&[]);
    let session = daemon.session_with(&example("saxpy-O0.mir"));
    let run = daemon.call("pipeline.run", json!({"session": session, "module": "m", "optLevel": 0}));
    let subject = json!({"session": session, "run": run["run"], "function": "saxpy"});

    let stages = daemon.call("run.timeline", subject.clone())["stages"].take();
    assert_eq!(items(&stages).len(), items(&run["passes"]).len() + 1);
    assert_eq!((&stages[0]["after"], &stages[1]["after"]), (&json!("input"), &json!("regallocfast")));

    let snapshot = |more| daemon.call("run.snapshot", with(&subject, more));
    let last = snapshot(json!({"after": "prologepilog"}));
    let body: String =
        items(&last["lines"]).iter().map(|line| format!("  {}\n", line["text"].as_str().unwrap())).collect();
    assert!(run["mir"].as_str().unwrap().ends_with(&(body + "...\n")));
    assert_eq!(
        items(&snapshot(json!({"after": "prologepilog", "offset": 3, "limit": 2}))["lines"]),
        &items(&last["lines"])[3..5]
    );

    let input = snapshot(json!({"after": "input"}));
    let placed = items(&input["lines"]).iter().find(|line| line["position"] == 0).unwrap();
    let line =
        example("saxpy-O0.mir").lines().nth(placed["inputLine"].as_u64().unwrap() as usize - 1).unwrap().to_owned();
    assert_eq!(line.trim(), placed["text"].as_str().unwrap().trim());

    let diff = daemon.call("run.diff", with(&subject, json!({"pass": "regallocfast,2"})));
    let has = |kind: &str, text| {
        items(&diff["lines"]).iter().any(|line| line["kind"] == kind && line["text"].as_str().unwrap().contains(text))
    };
    assert!(has("removed", ":vgpr_32") && has("added", "renamable $vgpr"));
}

#[test]
fn a_sweep_finds_the_budget_that_does_not_spill() {
    let daemon = Daemon::start(&[]);
    let (subject, _) = attention(&daemon);
    let sweep = daemon.call("regalloc.sweep", with(&subject, json!({"waves": [4, 2]})));
    assert_eq!(sweep["points"][0]["resources"]["vgprSpills"], daemon.call("resources.query", subject)["vgprSpills"]);
    assert_eq!(sweep["smallestWithoutSpills"], 1);
    assert_eq!(sweep["points"][1]["attributes"], r#""amdgpu-waves-per-eu"="2""#);
}

#[test]
fn ipra_changes_only_the_functions_that_call() {
    let daemon = Daemon::start(&[]);
    let session = daemon.session_with(&example("calls.mir"));
    let run =
        |ipra| daemon.call("pipeline.run", json!({"session": session, "module": "m", "ipra": ipra}))["run"].take();
    let comparison = daemon.call("run.compare", json!({"session": session, "before": run(false), "after": run(true)}));
    let function = |name| items(&comparison["functions"]).iter().find(|function| function["name"] == name).unwrap();
    assert_eq!(function("_Z4bellf")["before"], function("_Z4bellf")["after"]);
    assert_ne!(function("markov")["before"], function("markov")["after"]);
}

#[test]
fn batches_and_progress_work_over_a_socket() {
    let daemon = Daemon::start(&[]);
    let (mut socket, _) = tungstenite::connect(daemon.socket_url()).unwrap();
    let run = json!({"text": example("saxpy.mir")});
    let mut exchange = |message: Option<Value>| -> Value {
        message.into_iter().for_each(|message| socket.send(message.to_string().into()).unwrap());
        serde_json::from_str(socket.read().unwrap().to_text().unwrap()).unwrap()
    };
    let batch = exchange(Some(json!([
        request("pipeline.run", run.clone()),
        request("session.close", json!({"session": "none"}))
    ])));
    assert_eq!(batch[0]["result"]["functions"][0]["cached"], false);
    assert_eq!(batch[1]["error"]["data"]["kind"], "unknownSession");

    exchange(Some(request("pipeline.subscribe", run)));
    assert_eq!(exchange(None)["params"]["result"], json!({"done": 1, "total": 1, "function": "saxpy"}));
    let last = exchange(None)["params"]["result"]["result"].take();
    assert_eq!((&last["mir"], &last["functions"][0]["cached"]), (&batch[0]["result"]["mir"], &json!(true)));
}
