//! Follows pressure through a block, in either direction.

use mird_mir::{At, Block, Function, Inst, InstRef};

use super::{LiveLanes, LiveSet, Pressure, live_at_each};
use crate::live::{LiveIntervals, accessed_lanes};

/// The pressure around one instruction or bundle.
#[derive(Clone, Copy, Debug)]
pub struct InstPressure {
    /// The instruction.
    pub inst: Inst,
    /// Of the values that are live into it.
    pub before: Pressure,
    /// The most while it runs, when even outputs that nothing reads take room.
    pub peak: Pressure,
}

/// The pressure through one block.
#[derive(Clone, Debug)]
pub struct BlockPressure {
    /// The block.
    pub block: Block,
    /// The values that are live at its start.
    pub live_in: LiveLanes,
    /// The values that are live at its end.
    pub live_out: LiveLanes,
    /// Its instructions in order, without debug instructions.
    pub insts: Vec<InstPressure>,
    /// The pressure at its end.
    pub end: Pressure,
}

/// The pressure at every instruction, block by block in layout order.
pub fn profile(f: &Function, live: &LiveIntervals) -> Vec<BlockPressure> {
    let ends: Vec<_> = f.blocks().iter().map(|block| live.indexes.block_end(*block).just_before()).collect();
    let mut set = LiveSet::default();
    let walk = |(&block, live_out): (&Block, LiveLanes)| {
        set.reset(f, &live_out);
        let end = set.pressure();
        let real = f.bundles(block).rev().map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug());
        let mut insts: Vec<_> = real.map(|inst| step_up(&mut set, live, inst)).collect();
        insts.reverse();
        let mut live_in = set.entries().to_vec();
        live_in.sort_unstable();
        BlockPressure { block, live_in, live_out, insts, end }
    };
    f.blocks().iter().zip(live_at_each(f, live, &ends)).map(walk).collect()
}

/// Turns the values that are live after an instruction into those that are live before it.
fn step_up(set: &mut LiveSet, live: &LiveIntervals, inst: InstRef<'_>) -> InstPressure {
    let f = inst.function;
    let after = set.pressure();
    let (mut outputs, mut early_outputs) = (Pressure::default(), Pressure::default());
    for (_, def) in inst.defs() {
        let Some((reg, class)) = def.virt().zip(f.class_of(def.reg)) else { continue };
        let lanes = accessed_lanes(f, reg, def.sub);
        let count = if def.is_early_clobber() { &mut early_outputs } else { &mut outputs };
        count.change(class, Default::default(), lanes);
        set.set(f, reg, set.lanes(reg) & !lanes);
    }
    let writing = set.pressure() + outputs + early_outputs;
    let index = live.indexes.of(f, inst.id);
    for (_, input) in inst.uses().filter(|(_, input)| input.reads()) {
        let Some(reg) = input.virt() else { continue };
        let mut lanes = accessed_lanes(f, reg, input.sub);
        if let Some(interval) = live.virt.get(reg).filter(|interval| interval.has_subranges()) {
            lanes &= interval.lanes_at(index, lanes);
        }
        set.set(f, reg, set.lanes(reg) | lanes);
    }
    let before = set.pressure();
    InstPressure { inst: inst.id, before, peak: after.max(writing).max(before + early_outputs) }
}

/// Follows pressure forwards. An instruction's outputs are counted while its inputs are still live.
#[derive(Clone, Debug, Default)]
pub struct Downward {
    /// The values that are live before the next instruction.
    pub live: LiveSet,
    /// The most since it was last cleared.
    pub peak: Pressure,
}

impl Downward {
    /// Starts over, with these values live.
    pub fn reset(&mut self, f: &Function, live: &[(mird_mir::VReg, mird_target::LaneMask)]) {
        self.live.reset(f, live);
        self.peak = self.live.pressure();
    }

    /// Passes the instructions between two places of a block.
    pub fn advance(&mut self, f: &Function, live: &LiveIntervals, from: At, to: At) {
        for inst in f.bundles_between(from, to).map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug()) {
            for (reg, sub) in inst.defs().filter_map(|(_, def)| Some((def.virt()?, def.sub))) {
                self.live.set(f, reg, self.live.lanes(reg) | accessed_lanes(f, reg, sub));
            }
            self.peak = self.peak.max(self.live.pressure());
            self.drop_dead(live, inst);
        }
    }

    fn drop_dead(&mut self, live: &LiveIntervals, inst: InstRef<'_>) {
        let f = inst.function;
        let after = live.indexes.of(f, inst.id).dead();
        for (_, operand) in inst.regs().filter(|(_, operand)| operand.is_def() || operand.reads()) {
            let Some(interval) = operand.virt().and_then(|reg| live.virt.get(reg)) else { continue };
            let old = self.live.lanes(interval.reg);
            let mut lanes = old;
            if interval.has_subranges() {
                // An input can end only the lanes that it names.
                let open = if operand.is_def() { old } else { old & operand.sub.lanes() };
                let dead = interval.subranges.iter().filter(|part| part.lanes.overlaps(open) && !part.live_at(after));
                dead.for_each(|part| lanes &= !part.lanes);
            } else if !interval.live_at(after) {
                lanes = Default::default();
            }
            if lanes != old {
                self.live.set(f, interval.reg, lanes);
            }
        }
    }
}
