//! Where a register is used and where it only passes through, block by block.

use mird_analysis::{LiveIntervals, LiveRange, SlotIndex};
use mird_isa::after_prologue_and_debug;
use mird_mir::{At, Block, Function, Reg, VReg};
use mird_target::op;

use crate::greedy::work::{Flow, Work};

/// A block, and between which points copies may be put in it.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub block: Block,
    /// Its place in the layout.
    pub position: u32,
    pub start: SlotIndex,
    pub end: SlotIndex,
    /// See [`last_split_point`].
    pub last_split: SlotIndex,
    pub frequency: u64,
    /// Whether it begins with instructions that no copy may precede, such as one that restores EXEC.
    pub has_prologue: bool,
}

/// One unbroken stretch of liveness in a block with uses. A block in which the register dies and is
/// defined again has several.
#[derive(Clone, Copy)]
pub struct BlockUses {
    pub bounds: Bounds,
    /// The first and the last access.
    pub first: SlotIndex,
    pub last: SlotIndex,
    pub is_live_in: bool,
    pub is_live_out: bool,
    pub has_def: bool,
    pub is_used_in_prologue: bool,
    /// Whether the last access is an `IMPLICIT_DEF`.
    pub ends_undefined: bool,
}

/// The shape of one register's life.
pub struct Uses {
    pub reg: VReg,
    /// One for each instruction that accesses it, in order.
    pub points: Vec<SlotIndex>,
    pub blocks: Vec<BlockUses>,
    /// The blocks that it is live through and not used in.
    pub crossed: Vec<Bounds>,
    pub live_blocks: usize,
    /// Whether it is used in two places, and updated in the one that closes a loop.
    pub is_induction_variable: bool,
}

/// The index of the instruction that a copy at the end of `block` must precede, or the end of the block.
pub fn last_split_point(f: &Function, live: &LiveIntervals, range: &LiveRange, block: Block) -> SlotIndex {
    let usual = live.indexes.at_or_after(f, f.first_terminator(block));
    let abrupt =
        || f[block].successors().iter().filter(|next| f[**next].is_landing_pad || f[**next].is_inline_asm_br_target);
    if !abrupt().any(|&next| live.is_live_in(range, next)) {
        return usual;
    }
    let may_unwind = abrupt().any(|&next| f[next].is_landing_pad);
    let leaves_early = |&inst: &_| (may_unwind && f.inst(inst).is_call()) || f.inst(inst).opcode() == op::INLINEASM_BR;
    let (exit, end) =
        (f.bundles(block).rev().find(leaves_early).map(|inst| live.index(f, inst)), live.indexes.block_end(block));
    let def = range.value_before(end).map(|value| range.def(value));
    exit.filter(|exit| def.is_some_and(|def| def.is_earlier_inst(*exit) || def >= end)).unwrap_or(usual)
}

/// The blocks that a range touches, in order, each with the position of its first segment there.
fn touched_blocks<'a>(work: &'a Work, range: &'a LiveRange) -> impl Iterator<Item = (Block, usize)> + 'a {
    let indexes = &work.live.indexes;
    let first = range.segments.first().map(|segment| (indexes.block_at(segment.start), 0));
    std::iter::successors(first, move |&(block, at)| {
        let end = indexes.block_end(block);
        let at = range.advance(at, end);
        let start = range.segments.get(at)?.start;
        Some((if start <= end { work.f.next_block(block)? } else { indexes.block_at(start) }, at))
    })
}

impl Uses {
    pub fn of(work: &Work, reg: VReg) -> Uses {
        let (f, live, range) = (&*work.f, &*work.live, &work.live[reg].main);
        let reads = f.uses(reg).filter(|(_, input)| !input.is_undef()).map(|(at, _)| live.index(f, at.inst).reg());
        let mut points: Vec<_> =
            range.values().map(|(_, def)| def).filter(|def| !def.is_block()).chain(reads).collect();
        points.sort_unstable();
        points.dedup_by_key(|point| point.base());
        let mut uses = Uses {
            reg,
            points: Vec::new(),
            blocks: Vec::new(),
            crossed: Vec::new(),
            live_blocks: 0,
            is_induction_variable: false,
        };
        let mut ahead = &points[..];
        for (block, segment) in touched_blocks(work, range) {
            let (start, end) = live.indexes.block_range(block);
            let body = after_prologue_and_debug(f, f.start(block), Reg::NONE).inst();
            let has_prologue = body.is_some()
                && f.skip_while(f.start(block), |inst| inst.is_debug()) != body.map_or(At::End(block), At::Before);
            let (last_split, frequency) = (last_split_point(f, live, range, block), work.flow.frequencies.of(block));
            let position = f.position(block).unwrap_or(0) as u32;
            let bounds = Bounds { block, position, start, end, last_split, frequency, has_prologue };
            match *ahead.split_off(..ahead.partition_point(|point| *point < end)).unwrap_or_default() {
                [] => uses.crossed.push(bounds),
                [first @ last] | [first, .., last] => {
                    let first_split = body.map_or(start, |inst| live.index(f, inst));
                    uses.add_stretches(work, bounds, segment, [first, last], first_split);
                }
            }
            uses.live_blocks += 1;
        }
        let loops = work.flow.loops;
        let is_latch = |block| loops.loop_of(block).is_some_and(|id| f[block].successors().contains(&loops[id].header));
        let is_update =
            |uses: &BlockUses| uses.is_live_in && uses.is_live_out && uses.has_def && is_latch(uses.bounds.block);
        Uses { points, is_induction_variable: uses.blocks.len() == 2 && uses.blocks.iter().any(is_update), ..uses }
    }

    fn add_stretches(
        &mut self,
        work: &Work,
        bounds: Bounds,
        from: usize,
        accesses: [SlotIndex; 2],
        first_split: SlotIndex,
    ) {
        let segments = &work.live[self.reg].segments[from..];
        let segments = &segments[..segments.iter().take_while(|segment| segment.start < bounds.end).count()];
        for (number, run) in segments.chunk_by(|a, b| a.end == b.start).enumerate() {
            let (start, end) = (run[0].start, run[run.len() - 1].end);
            let (is_live_in, is_live_out) = (start <= bounds.start, end >= bounds.end);
            let first = if number == 0 { accesses[0] } else { start };
            let last = if is_live_out { accesses[1] } else { end };
            self.blocks.push(BlockUses {
                bounds,
                first,
                last,
                is_live_in,
                is_live_out,
                has_def: !is_live_in || run.len() > 1,
                is_used_in_prologue: first.is_earlier_inst(first_split),
                ends_undefined: work.live.indexes.inst_at(last).is_some_and(|inst| work.f.inst(inst).is_implicit_def()),
            });
        }
    }

    /// The bounds of [`Uses::blocks`], then those of [`Uses::crossed`].
    pub fn all_bounds(&self) -> impl Iterator<Item = &Bounds> {
        self.blocks.iter().map(|uses| &uses.bounds).chain(&self.crossed)
    }

    /// The number of blocks that `reg` is live in.
    pub fn count_blocks(work: &Work, reg: VReg) -> usize {
        touched_blocks(work, &work.live[reg]).count()
    }

    /// How often loads and stores would run if the register lived in a slot between blocks.
    pub fn spill_cost(&self, flow: Flow) -> u64 {
        let accesses = |uses: &BlockUses| 1 + u64::from(uses.is_live_in && uses.is_live_out && uses.has_def);
        let costs =
            self.blocks.iter().map(|uses| flow.frequencies.of(uses.bounds.block).saturating_mul(accesses(uses)));
        costs.fold(0, u64::saturating_add)
    }
}
