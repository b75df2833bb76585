//! Who has which register, and the search for a free one.

use mird_analysis::allocation::{Assignment, Matrix};
use mird_analysis::live::Relabel;
use mird_analysis::{LiveInterval, LiveIntervals, LiveRange, SlotIndexes};
use mird_mir::{Function, RegMask, VReg};
use mird_target::{LaneMask, PhysReg, RegClass, UnitSet};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bits::{Bits, PLANES, plane_of};
use super::grid::Grid;
use super::order::Order;

/// The distinct masks of the calls that a range is live across.
pub struct Calls(SmallVec<[RegMask; 2]>);

impl Calls {
    #[inline]
    pub fn across(live: &LiveIntervals, range: &LiveRange) -> Calls {
        let mut masks = SmallVec::new();
        for mask in live.masks_across(range) {
            if !masks.contains(&mask) {
                masks.push(mask);
            }
        }
        Calls(masks)
    }

    pub fn any(&self) -> bool {
        !self.0.is_empty()
    }

    #[inline]
    pub fn clobber(&self, f: &Function, phys: PhysReg) -> bool {
        self.0.iter().any(|&mask| f.pools.clobbers(mask, phys))
    }
}

/// A bit for each dword of which `lanes` has both halves, or else either.
#[inline]
fn dwords_of(lanes: LaneMask, needs_both: bool) -> u32 {
    let pairs = if needs_both { lanes.0 & lanes.0 >> 1 } else { lanes.0 | lanes.0 >> 1 };
    let squeezes = [0x3333_3333_3333_3333, 0x0f0f_0f0f_0f0f_0f0f, 0x00ff_00ff_00ff_00ff, 0xffff_0000_ffff, u64::MAX];
    let steps = squeezes.into_iter().enumerate();
    steps.fold(pairs & 0x5555_5555_5555_5555, |bits, (step, keep)| (bits | bits >> (1 << step)) & keep) as u32
}

/// Joins neighbouring parts that are live at the same times, as most of a tuple's are.
#[inline]
fn alike<'r>(
    parts: impl Iterator<Item = (LaneMask, &'r LiveRange)>,
) -> impl Iterator<Item = (LaneMask, &'r LiveRange)> {
    let mut parts = parts.peekable();
    std::iter::from_fn(move || {
        let (mut lanes, range) = parts.next()?;
        let is_alike = |other: &LiveRange| {
            other.segments.len() == range.segments.len()
                && other.segments.iter().zip(&range.segments).all(|(a, b)| (a.start, a.end) == (b.start, b.end))
        };
        while let Some((more, _)) = parts.next_if(|(_, other)| is_alike(other)) {
            lanes |= more;
        }
        Some((lanes, range))
    })
}

/// The assignment and the matrix, with a grid for each plane that is in use.
pub struct Seats<'a> {
    pub assignment: &'a mut Assignment,
    pub matrix: &'a mut Matrix,
    grids: [Option<Grid>; PLANES],
    /// The named units whose ranges are not computed yet.
    unknown_units: UnitSet,
    /// For each class, how many registers at the head of its order have none of those.
    known_heads: FxHashMap<RegClass, usize>,
}

impl<'a> Seats<'a> {
    pub fn new(assignment: &'a mut Assignment, matrix: &'a mut Matrix, live: &LiveIntervals) -> Seats<'a> {
        let mut unknown_units = UnitSet::new();
        let named = matrix.named_units().iter();
        named.filter(|unit| live.units.get(*unit).is_none()).for_each(|unit| unknown_units.insert_unit(unit));
        Seats { assignment, matrix, grids: Default::default(), unknown_units, known_heads: FxHashMap::default() }
    }

    fn mark(&mut self, indexes: &SlotIndexes, interval: &LiveInterval, phys: PhysReg, is_taken: bool) {
        let Some((plane, first)) = plane_of(phys) else { return };
        let (grid, all) =
            (self.grids[plane].get_or_insert_with(|| Grid::new(indexes)), u32::MAX >> (32 - phys.dwords()));
        for (lanes, range) in alike(interval.parts()) {
            grid.mark(range, Bits::at(first, dwords_of(lanes, true) & all), is_taken);
        }
    }

    pub fn assign(&mut self, live: &LiveIntervals, reg: VReg, phys: PhysReg) {
        if let Some(interval) = live.virt.get(reg) {
            self.matrix.assign(self.assignment, interval, phys);
            self.mark(&live.indexes, interval, phys, true);
        }
    }

    /// Takes back the register of `reg`, if it has one, and returns it.
    pub fn unassign(&mut self, live: &LiveIntervals, reg: VReg) -> Option<PhysReg> {
        let interval = live.virt.get(reg)?;
        let phys = self.matrix.unassign(self.assignment, interval)?;
        self.mark(&live.indexes, interval, phys, false);
        Some(phys)
    }

    /// Follows [`LiveIntervals::spread`].
    pub fn relabel(&mut self, live: &LiveIntervals, relabel: &Relabel) {
        self.matrix.relabel(relabel);
        self.grids = Default::default();
        for interval in live.virt.iter() {
            if let Some(phys) = self.assignment.phys(interval.reg) {
                self.mark(&live.indexes, interval, phys, true);
            }
        }
    }

    /// Whether a call or an operand rules out `phys` for `reg`, which is live across `calls`.
    #[inline]
    pub fn is_barred(
        &self,
        f: &mut Function,
        live: &mut LiveIntervals,
        reg: VReg,
        calls: &Calls,
        phys: PhysReg,
    ) -> bool {
        calls.clobber(f, phys) || self.matrix.is_named_while_live(f, live, reg, phys)
    }

    /// The first register of `order` that `reg` can have without moving another.
    pub fn first_free(
        &mut self,
        f: &mut Function,
        live: &mut LiveIntervals,
        reg: VReg,
        order: &Order,
    ) -> Option<PhysReg> {
        if live[reg].is_empty() {
            return order.iter().next();
        }
        let calls = Calls::across(live, &live[reg]);
        let mut is_free = |live: &mut LiveIntervals, phys| {
            !self.is_barred(f, live, reg, &calls, phys) && !self.matrix.is_taken(&live[reg], phys)
        };
        if let Some(&hint) = order.hints.iter().find(|hint| is_free(live, **hint)) {
            return Some(hint);
        }
        let mut search = Search::new(&self.grids, order);
        let found = loop {
            match search.next(live[reg].parts()) {
                Some(position) if !is_free(live, order.regs[position]) => {}
                found => break found,
            }
        };
        self.compute_passed_units(f, live, (reg, &calls), order, found.unwrap_or(order.regs.len()));
        found.map(|position| order.regs[position])
    }

    /// Computing a unit's range clears kill flags. llc does so for each register that it passes over.
    fn compute_passed_units(
        &mut self,
        f: &mut Function,
        live: &mut LiveIntervals,
        (reg, calls): (VReg, &Calls),
        order: &Order,
        passed: usize,
    ) {
        let mut head = self.known_heads.get(&order.class).copied().unwrap_or(0);
        if head >= passed {
            return;
        }
        for (position, &phys) in order.regs.iter().enumerate().take(passed).skip(head) {
            if self.unknown_units.overlaps(phys) {
                self.is_barred(f, live, reg, calls, phys);
                phys.units()
                    .filter(|unit| live.units.get(*unit).is_some())
                    .for_each(|unit| self.unknown_units.remove_unit(unit));
            }
            head += usize::from(head == position && !self.unknown_units.overlaps(phys));
        }
        self.known_heads.insert(order.class, head);
    }

    /// Whether no virtual register touches some register of `order`, other than `except`, while `range` is live.
    pub fn has_vacancy(&self, range: &LiveRange, order: &Order, except: PhysReg) -> bool {
        let mut search = Search::new(&self.grids, order);
        let candidates = std::iter::from_fn(|| search.next(std::iter::once((LaneMask::ALL, range))));
        let is_vacant = |phys| self.matrix.columns_of(phys).all(|number| !self.matrix.column(number).overlaps(range));
        candidates.map(|position| order.regs[position]).any(|phys| phys != except && is_vacant(phys))
    }
}

/// Goes through the positions of an order that the grids do not rule out.
struct Search<'a> {
    grids: &'a [Option<Grid>; PLANES],
    order: &'a Order<'a>,
    /// How many runs were begun.
    begun: usize,
    /// What is left of the last of those: its starts if it has a plane, and otherwise its positions.
    starts: Bits,
    positions: std::ops::Range<usize>,
    /// The starts that are ruled out in one plane.
    blocked: Option<(usize, Bits)>,
}

impl<'a> Search<'a> {
    fn new(grids: &'a [Option<Grid>; PLANES], order: &'a Order<'a>) -> Search<'a> {
        Search { grids, order, begun: 0, starts: Bits::default(), positions: 0..0, blocked: None }
    }

    /// The next position for a value that is live in `parts`.
    #[inline]
    fn next<'r>(&mut self, parts: impl Iterator<Item = (LaneMask, &'r LiveRange)> + Clone) -> Option<usize> {
        loop {
            if let Some(bit) = self.starts.pop() {
                let run = &self.order.runs[self.begun - 1];
                return Some(run.positions.start + run.starts.rank(bit));
            }
            if let Some(position) = self.positions.next() {
                return Some(position);
            }
            let run = self.order.runs.get(self.begun)?;
            self.begun += 1;
            match run.plane {
                Some(plane) => self.starts = run.starts - self.blocked_in(plane, parts.clone()),
                None => self.positions = run.positions.clone(),
            }
        }
    }

    fn blocked_in<'r>(&mut self, plane: usize, parts: impl Iterator<Item = (LaneMask, &'r LiveRange)>) -> Bits {
        let Some(grid) = &self.grids[plane] else { return Bits::default() };
        if let Some((_, blocked)) = self.blocked.filter(|(known, _)| *known == plane) {
            return blocked;
        }
        let mut blocked = Bits::default();
        for (lanes, range) in alike(parts) {
            let (taken, mut dwords) =
                (grid.taken(range), u64::from(dwords_of(lanes & self.order.class.lanes(), false)));
            while dwords != 0 && !taken.is_empty() {
                let first = dwords.trailing_zeros();
                let length = (dwords >> first).trailing_ones();
                blocked |= taken.down(first).spread_down(length);
                dwords &= u64::MAX << (first + length);
            }
        }
        self.blocked = Some((plane, blocked));
        blocked
    }
}
