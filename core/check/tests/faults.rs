//! Small functions that are right, and the same with one fault.

use std::sync::atomic::AtomicBool;

use mird_mir::Function;
use mird_mir::parse::{Source, Target};
use mird_report::{Check, Fault, Verdict};

fn function(head: &str, body: &str) -> Function {
    let info = "scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3', stackPtrOffsetReg: '$sgpr32', frameOffsetReg: '$sgpr33'";
    let text = format!("---\nname: f\nmachineFunctionInfo: {{ {info} }}\n{head}\nbody: |\n  bb.0:{body}\n...\n");
    let target = Target { triple: Some("amdgcn-amd-amdhsa".into()), cpu: Some("gfx900".into()), features: None };
    Source::open(text.into(), &target).unwrap().parse_function(0).unwrap()
}

fn allocation(before: &str, after: &str) -> Check {
    let slot = "stack: [{ id: 0, type: spill-slot, size: 4, alignment: 4 }]";
    mird_check::allocation(&function("", before), &function(slot, after), &AtomicBool::new(false))
}

fn frame(head: &str, body: &str) -> Check {
    mird_check::frame(&function(head, body), &AtomicBool::new(false))
}

#[track_caller]
fn assert_proved(check: Check) {
    assert_eq!((check.verdict, check.reason), (Verdict::Proved, None));
}

#[track_caller]
fn fault(check: Check) -> Fault {
    assert_eq!(check.verdict, Verdict::Faulty, "{:?}", check.reason);
    check.fault.unwrap()
}

const DIVERGENT: &str = "
    %0:vgpr_32 = COPY $vgpr0
    %1:sreg_64 = V_CMP_EQ_U32_e64 0, %0, implicit $exec
    %2:sreg_64 = S_AND_SAVEEXEC_B64 %1, implicit-def $exec, implicit-def $scc, implicit $exec
    S_CBRANCH_EXECZ %bb.2, implicit $exec
  bb.1:
    %0 = V_NOT_B32_e32 %0, implicit $exec
  bb.2:
    $exec = S_OR_B64 $exec, %2, implicit-def $scc
    S_ENDPGM 0, implicit %0";

/// The allocation of [`DIVERGENT`], with code in the entry, in the branch, and on both sides of the join's EXEC restore.
fn divergent([entry, branch, early, late]: [&str; 4]) -> Check {
    let after = format!(
        "
    {entry}
    $vcc = V_CMP_EQ_U32_e64 0, $vgpr0, implicit $exec
    $sgpr4_sgpr5 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
    S_CBRANCH_EXECZ %bb.2, implicit $exec
  bb.1:
    $vgpr0 = V_NOT_B32_e32 $vgpr0, implicit $exec
    {branch}
  bb.2:
    {early}
    $exec = S_OR_B64 $exec, $sgpr4_sgpr5, implicit-def $scc
    {late}
    S_ENDPGM 0, implicit $vgpr1"
    );
    allocation(DIVERGENT, &after)
}

#[test]
fn a_split_copy_must_follow_the_exec_restore() {
    assert_proved(divergent(["", "", "", "$vgpr1 = COPY $vgpr0"]));
    let fault = fault(divergent(["", "", "$vgpr1 = COPY $vgpr0", ""]));
    assert_eq!((&*fault.location, &*fault.expected), ("$vgpr1", "%0"));
    assert!(fault.found.contains("lanes that were inactive"), "{}", fault.found);
    assert!(fault.instruction.unwrap().text.starts_with("S_ENDPGM"));
    assert!(fault.cause.unwrap().text.starts_with("$exec = S_OR_B64"));
    assert_eq!(fault.path, ["bb.0", "bb.2"]);
}

#[test]
fn each_lane_may_store_on_its_own_path() {
    let save = "SI_SPILL_V32_SAVE $vgpr0, %stack.0, $sgpr32, 0, implicit $exec";
    let reload = "$vgpr1 = SI_SPILL_V32_RESTORE %stack.0, $sgpr32, 0, implicit $exec";
    assert_proved(divergent([save, save, "", reload]));
    assert_eq!(fault(divergent([save, "", "", reload])).path, ["bb.0", "bb.1", "bb.2"]);
    assert_eq!(fault(divergent(["", save, "", reload])).path, ["bb.0", "bb.2"]);
}

#[test]
fn a_split_tuple_needs_every_live_part() {
    let before = "
    %0:sgpr_256 = S_LOAD_DWORDX8_IMM $sgpr4_sgpr5, 0, 0
    S_NOP 0, implicit %0.sub0_sub1, implicit %0.sub4, implicit %0.sub6";
    let after = "
    $sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15 = S_LOAD_DWORDX8_IMM $sgpr4_sgpr5, 0, 0
    $sgpr16_sgpr17 = COPY $sgpr8_sgpr9
    $sgpr20 = COPY $sgpr12
    $sgpr22 = COPY $sgpr14
    S_NOP 0, implicit $sgpr16_sgpr17, implicit $sgpr20, implicit $sgpr22";
    assert_proved(allocation(before, after));
    let fault = fault(allocation(before, &after.replace("$sgpr20 = COPY $sgpr12", "")));
    assert_eq!([fault.location, fault.expected, fault.found], ["$sgpr20", "%0.sub4", "what $sgpr20 held on entry"]);
}

#[test]
fn rematerialization_needs_the_original_inputs() {
    let before = "
    %0:vgpr_32 = V_NOT_B32_e32 $vgpr0, implicit $exec
    S_NOP 0, implicit $vgpr0
  bb.1:
    S_NOP 1, implicit %0, implicit $vgpr0, implicit $vgpr1";
    let after = "
    S_NOP 0, implicit $vgpr0
  bb.1:
    $vgpr2 = V_NOT_B32_e32 $vgpr0, implicit $exec
    S_NOP 1, implicit $vgpr2, implicit $vgpr0, implicit $vgpr1";
    assert_proved(allocation(before, after));
    assert_eq!(fault(allocation(before, &after.replace("e32 $vgpr0", "e32 $vgpr1"))).location, "$vgpr2");
}

#[test]
fn another_program_is_undecided() {
    let check = allocation("\n    S_NOP 0", "\n    S_NOP 0\n    S_SLEEP 1");
    assert_eq!(check.verdict, Verdict::Undecided);
    assert_eq!(check.reason.unwrap(), "`S_SLEEP 1` in bb.0 has no counterpart before allocation");
}

const SLOT: &str =
    "frameInfo: { stackSize: 8 }\nstack:\n  - { id: 0, type: spill-slot, offset: 0, size: 4, alignment: 4 }";
const SAVE: &str = "BUFFER_STORE_DWORD_OFFSET $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr32, 0, 0, 0, implicit $exec";
const RESTORE: &str = "$vgpr0 = BUFFER_LOAD_DWORD_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr32, 0, 0, 0, implicit $exec";

fn under(operation: &str, inst: &str) -> String {
    format!(
        "
    $sgpr4_sgpr5 = S_{operation}_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def $scc, implicit $exec
    {inst}
    $exec = S_MOV_B64 $sgpr4_sgpr5"
    )
}

#[test]
fn a_whole_wave_copy_needs_the_inactive_lanes_saved() {
    let copy = under("OR", "$vgpr0 = COPY $vgpr1");
    assert_proved(frame(SLOT, &format!("{}{copy}{}\n    SI_RETURN", under("XOR", SAVE), under("XOR", RESTORE))));
    for unsaved in [format!("{copy}\n    SI_RETURN"), format!("\n    {SAVE}{copy}\n    {RESTORE}\n    SI_RETURN")] {
        let fault = fault(frame(SLOT, &unsaved));
        assert_eq!([fault.location, fault.found], ["$vgpr0 (inactive lanes)", "what $vgpr1 held on entry"]);
        assert_eq!(fault.cause.unwrap().text, "$vgpr0 = COPY $vgpr1");
    }
}

#[test]
fn the_callers_registers_come_back() {
    for reg in ["$sgpr30", "$sgpr32", "$sgpr33", "$sgpr34", "$vgpr40"] {
        let scratch = if reg.starts_with("$s") { "$sgpr4" } else { "$vgpr1" };
        let body = |restore: &str| {
            format!("\n    {scratch} = COPY {reg}\n    {reg} = COPY $sgpr5\n    {restore}\n    SI_RETURN")
        };
        assert_proved(frame("", &body(&format!("{reg} = COPY {scratch}"))));
        assert_eq!(fault(frame("", &body(""))).location, reg);
    }
}

#[test]
fn objects_and_accesses_stay_apart_and_inside() {
    let with_object = |offset| format!("{SLOT}\n  - {{ id: 1, offset: {offset}, size: 4, alignment: 2 }}");
    assert_proved(frame(&with_object(4), &format!("\n    {SAVE}\n    SI_RETURN")));
    assert_eq!(fault(frame(&with_object(2), "\n    SI_RETURN")).found, "%stack.1 as well");
    assert_eq!(fault(frame(&with_object(6), "\n    SI_RETURN")).location, "the frame of 8 bytes");
    let beyond = format!("\n    {}\n    SI_RETURN", SAVE.replace("$sgpr32, 0", "$sgpr32, 8"));
    assert_eq!(fault(frame(SLOT, &beyond)).found, "that of bytes 8 to 12");
}
