//! Analyses whose results no pass prints. Frequencies and pressures are llc 22's, from
//! `-passes='print<machine-block-freq>'` and `-run-pass=amdgpu-print-rp`.

use std::sync::Arc;

use mird_analysis::{Analyses, pressure};
use mird_mir::Function;
use mird_mir::parse::Target;
use mird_pipeline::Unit;

fn function(body: &str) -> Function {
    let text = format!("---\nname: f\ntracksRegLiveness: true\nbody: |\n{body}...\n");
    let unit = Unit::open(Arc::new(text), &Target { cpu: Some("gfx90a".into()), ..Target::default() }).unwrap();
    unit.load(&unit.members()[0]).unwrap()
}

/// A function whose blocks have these successors, each with its weight.
fn with_edges(blocks: &[&[(u32, u32)]]) -> Function {
    let block = |(number, edges): (usize, &&[(u32, u32)])| {
        let edges: Vec<_> = edges.iter().map(|(to, weight)| format!("%bb.{to}({weight})")).collect();
        format!("  bb.{number}:\n    successors: {}\n    S_SETPC_B64 undef $sgpr0_sgpr1\n", edges.join(", "))
    };
    function(&blocks.iter().enumerate().map(block).collect::<String>())
}

fn frequencies(f: &Function) -> Vec<u64> {
    let mut analyses = Analyses::default();
    f.blocks().iter().map(|block| analyses.frequencies(f).of(*block)).collect()
}

#[test]
fn nested_loops_multiply_their_trip_counts() {
    let f = with_edges(&[&[(1, 1)], &[(2, 1)], &[(2, 7), (3, 1)], &[(1, 2), (4, 1)], &[]]);
    let mut analyses = Analyses::default();
    let depths: Vec<_> = f.blocks().iter().map(|block| analyses.loops(&f).depth(*block)).collect();
    assert_eq!(depths, [0, 1, 2, 1, 0]);
    assert_eq!(
        frequencies(&f),
        [750599938244608, 2251799813685248, 18014398509481984, 2251799813685248, 750599938244608]
    );
}

#[test]
fn a_cycle_with_two_entries_is_no_loop_and_still_runs_often() {
    let f = with_edges(&[&[(1, 1), (2, 3)], &[(2, 9), (3, 1)], &[(1, 4), (3, 1)], &[]]);
    assert_eq!(Analyses::default().loops(&f).all().len(), 0);
    assert_eq!(frequencies(&f), [5104079581383763, 16012798668052808, 18014398509481984, 5104079581383763]);
}

#[test]
fn pressure_counts_live_lanes_and_early_outputs() {
    let mut f = function(
        "  bb.0:
    %0:vreg_128_align2 = IMPLICIT_DEF
    %1:sreg_64 = S_MOV_B64 0
    S_NOP 0, implicit-def early-clobber %2:vgpr_32, implicit %0.sub0_sub1, implicit %1
    S_ENDPGM 0, implicit %0.sub0, implicit %2\n",
    );
    let mut analyses = Analyses::default();
    let live = analyses.intervals(&mut f);
    let counts = |at: &pressure::InstPressure| [at.before.sgprs(), at.before.vgprs(), at.peak.sgprs(), at.peak.vgprs()];
    let found: Vec<_> = pressure::profile(&f, live)[0].insts.iter().map(counts).collect();
    assert_eq!(found, [[0, 0, 0, 4], [0, 2, 2, 2], [2, 2, 2, 3], [0, 2, 0, 2]]);
}
