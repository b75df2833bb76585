//! What greedy says beside its output: the record of its decisions, and why registers ran out.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mird_analysis::context::observer::{Decision, Observer, Place};
use mird_analysis::{Context, Options};
use mird_mir::VReg;
use mird_mir::parse::Target;
use mird_pipeline::{Plan, Unit};

const THREE_VALUES: &str = "
    S_NOP 0, implicit-def %0:vgpr_32
    S_NOP 0, implicit-def %1:vgpr_32
    S_NOP 0, implicit-def %2:vgpr_32
";

/// Allocates [`THREE_VALUES`] and then `uses` with two registers.
fn allocate(uses: &str) -> Result<Observer, String> {
    let text = format!("---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:{THREE_VALUES}{uses}\n...\n");
    let unit = Unit::open(Arc::new(text), &Target { cpu: Some("gfx900".into()), ..Target::default() }).unwrap();
    let mut f = unit.load(&unit.members()[0]).unwrap();
    let (options, cancel) = (Options { stress_regalloc: 2, ..Options::default() }, AtomicBool::new(false));
    let mut cx = Context { observer: Observer::recording(), ..Context::new(&options, &cancel) };
    let plan = Plan::of_passes(["greedy", "virtregrewriter"]).unwrap();
    plan.run(&mut f, &mut cx, |_, _, _| {}).map_err(|failure| failure.message)?;
    Ok(cx.observer)
}

#[test]
fn a_spilled_value_is_followed_from_its_register_to_its_slot() {
    let record = allocate("    S_NOP 0, implicit %1, implicit %2\n    S_ENDPGM 0, implicit %0").unwrap();
    let story: Vec<_> =
        record.events.iter().filter(|event| event.origin == VReg(0)).map(|event| &event.decision).collect();
    assert!(matches!(story[..], [Decision::Assigned { .. }, Decision::Evicted { by: VReg(2), .. }, ..]), "{story:?}");
    assert!(story.iter().any(|decision| matches!(decision, Decision::Spilled { into, .. } if into.len() == 2)));
    let places: Vec<_> =
        record.residences.iter().filter(|stay| stay.origin == VReg(0)).map(|stay| stay.place).collect();
    assert!(matches!(places[..], [Place::Slot(_), Place::Reg(_), Place::Reg(_)]), "{places:?}");
}

#[test]
fn running_out_names_the_instruction_class_budget_and_values() {
    let message = allocate("    S_ENDPGM 0, implicit %0, implicit %1, implicit %2").unwrap_err();
    for part in ["S_ENDPGM", "class vgpr_32", "budget of 2 dwords", "%0:vgpr_32, %1:vgpr_32, %2:vgpr_32"] {
        assert!(message.contains(part), "{message}");
    }
}
