//! `rename-independent-subregs`: gives a register of its own to each part of one that nothing ties to the rest.
//!
//! ```text
//! undef %0.sub0 = ...             undef %0.sub0 = ...
//! %0.sub1 = ...            =>     undef %1.sub1 = ...
//! use %0.sub0                     use %0.sub0
//! use %0.sub1                     use %1.sub1
//! ```
//!
//! It needs live intervals and keeps them. Afterwards every register's values are connected, through the flow of
//! some lane or through an operand that spans several lanes.

use mird_analysis::live::{Components, Partition};
use mird_analysis::{Context, LiveInterval, LiveIntervals, LiveRange, PassResult, Segment, SlotIndex, SlotIndexes};
use mird_isa::edge_copy_point;
use mird_mir::{Block, Function, OperandRef, RegFlags, RegOperand, VReg};
use mird_target::{LaneMask, SubReg, op};
use smallvec::SmallVec;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let live = cx.analyses.intervals(f);
    for reg in f.vregs() {
        if live[reg].subranges.len() < 2 {
            continue;
        }
        cx.cancel.poll()?;
        let flows = Flows::of(f, &live.indexes, &live[reg]);
        let groups = flows.group(f, &live.indexes, &live[reg]);
        if groups.count > 1 {
            let regs: Vec<VReg> =
                [reg].into_iter().chain((1..groups.count).map(|_| f.new_vreg_for(reg, f.class(reg)))).collect();
            separate(f, live, &flows, &groups, &regs);
            regs.into_iter().for_each(|reg| complete(f, live, reg));
            live.spread_if_crowded();
        }
    }
    Ok(())
}

/// The components of all sub-ranges of an interval, numbered through.
struct Flows {
    /// For each sub-range, its first number and its components.
    subranges: SmallVec<[(usize, Components); 4]>,
    count: usize,
}

impl Flows {
    fn of(f: &Function, indexes: &SlotIndexes, interval: &LiveInterval) -> Flows {
        let mut flows = Flows { subranges: SmallVec::new(), count: 0 };
        for components in interval.subranges.iter().map(|sub| sub.components(f, indexes)) {
            let first = flows.count;
            flows.count += components.count;
            flows.subranges.push((first, components));
        }
        flows
    }

    /// The flows that an operand of the instruction at `index` reads or writes.
    fn touched_by<'a>(
        &'a self,
        interval: &'a LiveInterval,
        index: SlotIndex,
        operand: RegOperand,
    ) -> impl Iterator<Item = usize> + 'a {
        let index = if operand.is_def() { index.def(operand.is_early_clobber()) } else { index };
        let lanes = if operand.is_def() || operand.reads() { operand.sub.lanes() } else { LaneMask::NONE };
        let parts = interval.subranges.iter().zip(&self.subranges).filter(move |(sub, _)| sub.lanes.overlaps(lanes));
        parts.filter_map(move |(sub, (first, components))| Some(first + components.of(sub.value_at(index)?.index())))
    }

    /// Groups the flows that share an operand.
    fn group(&self, f: &Function, indexes: &SlotIndexes, interval: &LiveInterval) -> Components {
        let mut groups = Partition::new(self.count);
        for (at, operand) in f.refs(interval.reg) {
            let mut touched = self.touched_by(interval, indexes.of(f, at.inst), operand);
            if let Some(first) = touched.next() {
                touched.for_each(|other| groups.join(first, other));
            }
        }
        groups.finish()
    }
}

/// Moves the operands and sub-ranges of each group from the first of `regs` to the group's own.
fn separate(f: &mut Function, live: &mut LiveIntervals, flows: &Flows, groups: &Components, regs: &[VReg]) {
    let mut interval = live.virt.take(regs[0]);
    for (at, operand) in f.refs(regs[0]).collect::<Vec<_>>() {
        let flow = flows.touched_by(&interval, live.index(f, at.inst), operand).next();
        let Some(new) = flow.map(|flow| regs[groups.of(flow)]).filter(|new| *new != regs[0]) else { continue };
        if f.reg_operand(at).reg == regs[0] {
            f.set_reg(at, new);
            // An undefined input is in no flow, but must follow the output that it is tied to.
            operand.tied_to().into_iter().for_each(|index| f.set_reg(OperandRef::new(at.inst, index), new));
        }
    }
    for (sub, (first, components)) in interval.subranges.iter_mut().zip(&flows.subranges) {
        let parts = sub.distribute(regs.len(), |value| groups.of(first + components.of(value.index())));
        for (part, reg) in parts.into_iter().zip(&regs[1..]).filter(|(part, _)| !part.is_empty()) {
            live[*reg].add_subrange(sub.lanes, part);
        }
    }
    interval.remove_empty_subranges();
    live.virt.put(interval);
}

fn any_lane_live(interval: &LiveInterval, index: SlotIndex) -> bool {
    interval.subranges.iter().any(|sub| sub.live_at(index))
}

/// Gives a register that has only its sub-ranges the defs, flags and main range that go with them.
fn complete(f: &mut Function, live: &mut LiveIntervals, reg: VReg) {
    let phis = live[reg].subranges.iter().flat_map(|sub| sub.values()).filter(|(_, def)| def.is_block());
    let merges: SmallVec<[Block; 4]> = phis.map(|(_, def)| live.indexes.block_at(def)).collect();
    let used = live[reg].subranges.iter().fold(LaneMask::NONE, |lanes, sub| lanes | sub.lanes);
    for merge in merges {
        for source in SmallVec::<[Block; 4]>::from(f[merge].predecessors()) {
            if !any_lane_live(&live[reg], live.indexes.block_end(source).just_before()) {
                define_on_edge(f, live, (reg, used), source, merge);
            }
        }
    }
    for (at, _) in f.defs(reg).filter(|(_, output)| output.sub.is_some()).collect::<SmallVec<[_; 8]>>() {
        let index = live.index(f, at.inst);
        f.set_flag(at, RegFlags::UNDEF.when(!any_lane_live(&live[reg], index)), true);
        f.set_flag(at, RegFlags::DEAD.when(!any_lane_live(&live[reg], index.dead())), true);
    }
    live.rebuild_main_range(f, reg);
    live.shrink_to_uses(f, reg, None);
}

/// Adds an `IMPLICIT_DEF` of the `used` lanes for an edge into a PHI value on which the register has no value.
fn define_on_edge(
    f: &mut Function,
    live: &mut LiveIntervals,
    (reg, used): (VReg, LaneMask),
    source: Block,
    merge: Block,
) {
    let part = match f.class(reg).covering_sub_regs(used).as_deref() {
        Some(&[only]) => only,
        _ => SubReg::NONE,
    };
    let output = RegOperand::def(reg).with_sub(part).with(RegFlags::UNDEF.when(part.is_some()));
    let inst = f.build(edge_copy_point(f, source, merge, reg.into()), op::IMPLICIT_DEF).operand(output).finish();
    let (def, end) = (live.indexes.insert(f, inst).reg(), live.indexes.block_end(source));
    let mut unused = if part.is_some() { LaneMask::NONE } else { f.lanes(reg) };
    for sub in &mut live[reg].subranges {
        let value = sub.new_value(def);
        sub.add_segment(Segment::new(def, end, value));
        unused &= !sub.lanes;
    }
    if unused.any() {
        live[reg].add_subrange(unused, LiveRange::default()).add_dead_def(def);
    }
}
