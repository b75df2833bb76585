//! Dominators, slot indexes and live intervals on one small function.

use std::sync::Arc;

use mird_analysis::{Dominators, LiveIntervals, SlotIndexes};
use mird_mir::parse::{Source, Target};
use mird_mir::{At, Block, Function, Inst};
use mird_target::op;

fn function() -> Function {
    let target = Target { cpu: Some("gfx900".into()), ..Target::default() };
    Source::open(Arc::new(include_str!("intervals.mir").into()), &target).unwrap().parse_function(0).unwrap()
}

fn intervals(f: &mut Function) -> LiveIntervals {
    let indexes = SlotIndexes::compute(f);
    LiveIntervals::compute(f, indexes)
}

fn show(live: &LiveIntervals) -> String {
    live.virt.iter().map(|interval| interval.show(&live.indexes) + "\n").collect()
}

/// The expected text is that of `llc -passes='print<live-intervals>'`, without the weights.
#[test]
fn intervals_are_numbered_as_in_llc() {
    assert_eq!(show(&intervals(&mut function())), include_str!("intervals.out"));
}

#[test]
fn dominators_follow_the_loop() {
    let tree = Dominators::compute(&function());
    assert_eq!(tree.children(Block(1)).collect::<Vec<_>>(), [Block(2), Block(3)]);
    assert_eq!(tree.nearest_common(Block(2), Block(4)), Some(Block(1)));
    assert!(tree.dominates(Block(3), Block(4)) && !tree.dominates(Block(2), Block(3)));
}

#[test]
fn a_full_gap_shifts_later_numbers() {
    let mut f = function();
    let mut indexes = SlotIndexes::compute(&f);
    indexes.pack();
    for _ in 0..3 {
        let inst = f.build(f.start(Block(0)), op::S_NOP).imm(0).finish();
        indexes.insert(&f, inst);
    }
    let numbers: Vec<u32> = f.insts(Block(0)).map(|inst| indexes.number(indexes.of(&f, inst))).collect();
    assert_eq!(numbers, [8, 16, 24, 32, 40]);
}

/// Inserts instructions into the first block, each where `place` says given its count and the one before.
fn insert_many(spreads: bool, place: impl Fn(&Function, usize, Inst) -> At) {
    let mut f = function();
    let mut live = intervals(&mut f);
    let mut last = f.first_inst(Block(0)).unwrap();
    for count in 0..50_000 {
        last = f.build(place(&f, count, last), op::S_NOP).imm(0).finish();
        live.indexes.insert(&f, last);
        if spreads {
            live.spread_if_crowded();
        }
    }
    assert!(!live.indexes.has_overflowed());
    assert!(f.all_insts().map(|inst| live.index(&f, inst)).is_sorted_by(|a, b| a < b));
    assert!(f.all_insts().all(|inst| live.indexes.inst_at(live.index(&f, inst)) == Some(inst)));
    live.indexes.pack();
    assert_eq!(show(&live), show(&intervals(&mut f)));
}

#[test]
fn long_runs_of_insertions_need_no_spreading() {
    insert_many(false, |f, _, last| f.after(last));
    insert_many(false, |_, _, last| At::Before(last));
}

#[test]
fn spreading_makes_room_for_insertions_that_halve_a_gap() {
    insert_many(true, |f, count, last| if count < 400 && count % 2 == 0 { At::Before(last) } else { f.after(last) });
}
