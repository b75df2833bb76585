//! Bad input is refused with its cause and its line. llc 22 refuses each of these too.

use std::sync::Arc;

use mird_mir::parse::Target;
use mird_pipeline::Unit;

/// The outcome of loading each function: nothing, or the line and cause of its failure.
fn load(cpu: &str, text: &str) -> Vec<Option<(usize, String)>> {
    let target = Target { cpu: Some(cpu.into()), ..Target::default() };
    let unit = Unit::open(Arc::new(text.into()), &target).expect("the file opens");
    let line = |offset: usize| text[..offset].matches('\n').count() + 1;
    let failures = unit.members().iter().map(|member| Some((member, unit.load(member).err()?)));
    failures
        .map(|found| {
            found.map(|(member, failure)| (line(member.range.start + failure.offset.unwrap_or(0)), failure.message))
        })
        .collect()
}

/// Each case is a line `== CPU: cause`, and a document in which `<<<` marks the line at fault.
#[test]
fn each_fault_is_named_and_placed() {
    for case in include_str!("refusals.txt").split("== ").skip(1) {
        let (heading, document) = case.split_once('\n').unwrap();
        let (cpu, cause) = heading.split_once(": ").unwrap();
        let has_head = document.contains("body:");
        let head = if has_head { "name: f\n" } else { "name: f\ntracksRegLiveness: true\nbody: |\n bb.0:\n" };
        let text = format!("{head}{document}");
        let expected = text.lines().position(|line| line.ends_with("<<<")).unwrap() + 1;
        let (line, message) =
            load(cpu, &text.replace("<<<", "")).remove(0).unwrap_or_else(|| panic!("accepted: {case}"));
        assert!(message.contains(cause) && line == expected, "line {line}: {message}\nfor: {case}");
    }
}

#[test]
fn one_bad_function_leaves_the_others_readable() {
    let function = |name: &str, opcode: &str| format!("---\nname: {name}\nbody: |\n  bb.0:\n    {opcode} 0\n...\n");
    let text =
        [function("a", "S_NOP"), function("b", "S_NOPE"), function("c", "S_NOP"), function("a", "S_NOP")].concat();
    let refused = |line, message: &str| Some((line, message.to_owned()));
    let expected = [
        None,
        refused(11, "unknown instruction 'S_NOPE'"),
        None,
        refused(20, "the machine function 'a' is defined twice"),
    ];
    assert_eq!(load("gfx900", &text), expected);
}

#[test]
fn line_ends_may_be_lf_or_crlf() {
    let text = "\u{feff}# a comment\n---\nname: f  \nregisters:\n  - { id: 0, class: sreg_32 }\nbody: |\n  bb.0:\n    %0 = S_MOV_B32 0 ";
    assert_eq!(load("gfx900", text), [None]);
    assert_eq!(load("gfx900", &text.replace('\n', "\r\n")), [None]);
    let refused = Unit::open(Arc::new(text.replace('\n', "\r")), &Target::default()).err().unwrap();
    assert!(refused.message.contains("carriage return"));
}

#[test]
fn limits_are_errors() {
    let operands = format!("name: f\nbody: |\n bb.0:\n  KILL 0{}\n", ", 0".repeat(70_000));
    let nested = format!("name: f\nliveins: {}\n", "[".repeat(100_000));
    let metadata = format!("name: f\nbody: |\n bb.0:\n  KILL {}\n", "!{".repeat(100_000));
    for text in [operands, nested, metadata] {
        assert!(load("gfx900", &text)[0].is_some());
    }
}

/// What llc 22 prints and cannot read, and what later versions print.
#[test]
fn reads_more_than_llc() {
    let text = "--- |
  target triple = \"amdgpu12.00-amd-amdhsa\"
  define void @f() { ret void }
  !0 = !{}
...
---
name: f
frameInfo: { framePointerPolicy: none }
stack:
  - { id: 4, size: 4 }
machineFunctionInfo: { scavengeFI: '%stack.4', minNumAGPRs: 0 }
body: |
  bb.0:
    V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc_lo, implicit $exec, mmra !0
    %0:vgpr_16 = IMPLICIT_DEF
...
---
========== SCHEDULING DAG ==========
: [ not YAML";
    assert_eq!(load("", text), [None]);
}

#[test]
fn a_spill_may_name_an_unaligned_tuple() {
    let text = "name: f\nstack: [ { id: 0, size: 8 } ]\nbody: |\n bb.0:\n  \
        SI_SPILL_V64_SAVE $vgpr1_vgpr2, %stack.0, $sgpr32, 0, implicit $exec\n";
    assert_eq!(load("gfx942", text), [None]);
}
