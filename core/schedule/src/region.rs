//! Regions: the runs of instructions between scheduling boundaries, and how their instructions move.

use mird_analysis::live::{LiveIntervals, accessed_lanes};
use mird_mir::{At, Block, Function, Inst, RegFlags};
use mird_target::{LaneMask, op};

/// A run of instructions that may be reordered. It is known by the boundaries around it, which never move.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub block: Block,
    above: Option<Inst>,
    pub end: At,
}

impl Region {
    /// The regions of a block that hold more than debug instructions, from the last to the first.
    pub fn all_in(f: &Function, block: Block) -> Vec<Region> {
        let mut regions = Vec::new();
        let (mut end, mut has_work) = (At::End(block), false);
        for inst in f.bundles(block).rev().map(|inst| f.inst(inst)) {
            if inst.is_call() || inst.opcode() == op::FAKE_USE || mird_isa::is_scheduling_boundary(inst) {
                regions.extend(has_work.then_some(Region { block, above: Some(inst.id), end }));
                (end, has_work) = (At::Before(inst.id), false);
            } else {
                has_work |= !inst.is_debug();
            }
        }
        regions.extend(has_work.then_some(Region { block, above: None, end }));
        regions
    }

    pub fn start(self, f: &Function) -> At {
        self.above.map_or_else(|| f.start(self.block), |boundary| f.after(boundary))
    }

    /// Its instructions, debug ones too. A bundle counts as one.
    pub fn insts(self, f: &Function) -> impl DoubleEndedIterator<Item = Inst> + '_ {
        f.bundles_between(self.start(f), self.end)
    }

    /// Puts each debug value back after the instruction that it followed in the `original` order.
    pub fn place_debug_values(self, f: &mut Function, original: &[Inst]) {
        for (position, &inst) in original.iter().enumerate() {
            if f.inst(inst).is_debug_value() || f.inst(inst).opcode() == op::DBG_PHI {
                let to = position.checked_sub(1).map_or_else(|| self.start(f), |above| f.after(original[above]));
                f.move_bundle(inst, to);
            }
        }
    }

    /// Goes back to the `original` order.
    pub fn restore(self, f: &mut Function, live: &mut LiveIntervals, original: &[Inst]) {
        let mut next = self.start(f);
        for &inst in original {
            if f.inst(inst).is_debug() {
                continue;
            }
            if next != At::Before(inst) {
                move_inst(f, live, inst, next);
            }
            clear_undef_writes(f, inst);
            mark_undef_writes(f, live, inst);
            next = f.after(inst);
        }
        self.place_debug_values(f, original);
    }
}

/// Moves an instruction within its block, and its operands' live ranges with it.
pub fn move_inst(f: &mut Function, live: &mut LiveIntervals, inst: Inst, to: At) {
    if live.indexes.is_full() {
        _ = live.spread();
    }
    f.move_bundle(inst, to);
    live.handle_move(f, inst, true);
}

/// Makes every partial write keep the other lanes, since any write of a register may come to be the first.
pub fn clear_undef_writes(f: &mut Function, inst: Inst) {
    while let Some((at, _)) = { f.inst(inst).defs().find(|(_, def)| def.is_undef()) } {
        f.set_flag(at, RegFlags::UNDEF, false);
    }
}

/// Marks `undef` the partial writes after which no other lane of their register is live.
pub fn mark_undef_writes(f: &mut Function, live: &LiveIntervals, inst: Inst) {
    for index in 0..f.operands(inst).len() {
        let view = f.inst(inst);
        let partial = view.reg_at(index).filter(|operand| operand.is_def() && operand.sub.is_some());
        let Some(interval) = partial.and_then(|def| live.virt.get(def.virt()?)) else { continue };
        let reg = interval.reg;
        let writes = view.bundle_regs().filter(|(_, other)| other.reg == reg && other.is_def() && !other.is_dead());
        let written = writes.fold(LaneMask::NONE, |lanes, (_, def)| {
            lanes | if def.is_undef() { f.lanes(reg) } else { accessed_lanes(f, reg, def.sub) }
        });
        let after = live.indexes.of(f, inst).dead();
        let keeps_other_lanes = match &interval.subranges[..] {
            [] => !written.contains(f.lanes(reg)) && interval.live_at(after),
            parts => parts.iter().any(|part| !written.contains(part.lanes) && part.live_at(after)),
        };
        if !keeps_other_lanes {
            f.set_flag(view.at(index), RegFlags::UNDEF, true);
        }
    }
}
