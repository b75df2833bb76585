//! How the claims of others on a physical register bear on each block of a live range.
//!
//! A vote needs only a few facts of each block, and those of a tuple are the union of those of its columns.
//! So they are kept as bits, and those that do not depend on the range last until their column changes.

use bitflags::bitflags;
use mird_analysis::allocation::{Column, Tenancy};
use mird_analysis::{LiveRange, SlotIndex};
use mird_mir::{Function, RegMask};
use mird_target::PhysReg;

use crate::greedy::split::{BlockUses, Bounds, Uses};
use crate::greedy::work::Work;

/// The start of the first claim on a register that touches a block, and the end of the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Conflict {
    pub first: SlotIndex,
    pub last: SlotIndex,
}

impl Conflict {
    pub const NONE: Conflict = Conflict { first: SlotIndex::MAX, last: SlotIndex::ZERO };
    const THROUGHOUT: Conflict = Conflict { first: SlotIndex::ZERO, last: SlotIndex::MAX };

    #[inline]
    pub fn is_none(self) -> bool {
        self.first == SlotIndex::MAX
    }

    fn union(self, other: Conflict) -> Conflict {
        Conflict { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    #[inline]
    fn of_column(column: &Column, bounds: &Bounds) -> Conflict {
        match column.between(bounds.start, bounds.end) {
            [] => Conflict::NONE,
            [first @ last] | [first, .., last] => Conflict { first: first.start, last: last.end },
        }
    }

    /// Like [`Conflict::of_column`], for blocks that are asked about in order. Long tenancies and long gaps between
    /// them answer for many blocks in a row.
    #[inline]
    fn walking<'c>(column: &'c Column, ahead: &mut &'c [Tenancy], bounds: &Bounds) -> Conflict {
        if ahead.first().is_some_and(|tenancy| tenancy.end <= bounds.start) {
            *ahead = column.after(bounds.start);
        }
        match **ahead {
            [_, next, ..] if next.start < bounds.end => Conflict::of_column(column, bounds),
            [only, ..] if only.start < bounds.end => Conflict { first: only.start, last: only.end },
            _ => Conflict::NONE,
        }
    }

    fn of_range(range: &LiveRange, bounds: &Bounds) -> Conflict {
        let later = &range.segments[range.find(bounds.start)..];
        match &later[..later.partition_point(|segment| segment.start < bounds.end)] {
            [] => Conflict::NONE,
            [first @ last] | [first, .., last] => Conflict { first: first.start, last: last.end },
        }
    }

    fn of_calls(work: &Work, bounds: &Bounds, counts: impl Fn(RegMask) -> bool) -> Conflict {
        let calls = work.live.masks_between(bounds.start, bounds.end).iter().filter(|(_, mask)| counts(*mask));
        calls.fold(Conflict::NONE, |all, (index, _)| all.union(Conflict { first: *index, last: index.dead() }))
    }

    /// The conflict in one block over a register that [`Survey::of`] has been asked about.
    pub fn over(work: &Work, phys: PhysReg, bounds: &Bounds) -> Conflict {
        let matrix = &*work.seats.matrix;
        let held = matrix.columns_of(phys).map(|number| Conflict::of_column(matrix.column(number), bounds));
        let named = phys.units().filter(|unit| matrix.named_units().contains_unit(*unit));
        let fixed = named.filter_map(|unit| work.live.units.get(unit)).map(|range| Conflict::of_range(range, bounds));
        held.chain(fixed)
            .fold(Conflict::of_calls(work, bounds, |mask| work.f.pools.clobbers(mask, phys)), Conflict::union)
    }
}

bitflags! {
    /// How far a conflict reaches into a block with uses, from each end at which the value is live.
    /// Each of three implies those before it.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
    pub struct Squeeze: u8 {
        const BEFORE_LAST_USE = 1;
        const BEFORE_FIRST_USE = 1 << 1;
        const AT_ENTRY = 1 << 2;
        const AFTER_FIRST_USE = 1 << 3;
        const AFTER_LAST_USE = 1 << 4;
        const AT_EXIT = 1 << 5;
    }
}

impl Squeeze {
    #[inline]
    fn new(block: &BlockUses, conflict: Conflict) -> Squeeze {
        let ladder =
            |near: bool, nearer: bool, there: bool| u8::from(near) | (u8::from(nearer) * 3) | (u8::from(there) * 7);
        let (first, last) = (conflict.first, conflict.last);
        let entry = ladder(first < block.last, first < block.first, first <= block.bounds.start);
        let exit = ladder(last > block.first, last > block.last, last >= block.bounds.last_split);
        Squeeze::from_bits_retain((entry * u8::from(block.is_live_in)) | (exit * u8::from(block.is_live_out)) << 3)
    }
}

/// For 64 blocks that are neighbours in the layout: which have a conflict anywhere, at the entry, and at the exit.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
struct Page([u64; 3]);

impl Page {
    #[inline]
    fn note(&mut self, bounds: &Bounds, conflict: Conflict) {
        let facts = [!conflict.is_none(), conflict.first <= bounds.start, conflict.last >= bounds.last_split];
        for (bits, holds) in self.0.iter_mut().zip(facts) {
            *bits |= u64::from(holds) << (bounds.position % 64);
        }
    }
}

/// All that a vote needs to know of a register. Two registers with the same get the same region.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Obstacles {
    /// For each of [`Uses::blocks`].
    pub squeezes: Vec<Squeeze>,
    /// For [`Uses::crossed`], from the page of the range's first block on.
    pages: Vec<Page>,
    first_page: usize,
}

impl Obstacles {
    /// Those of a register that nobody else needs.
    pub fn none(uses: &Uses) -> Obstacles {
        let pages = || uses.all_bounds().map(|bounds| bounds.position as usize / 64);
        let (first_page, last_page) = (pages().min().unwrap_or(0), pages().max().unwrap_or(0));
        let pages = vec![Page::default(); last_page + 1 - first_page];
        Obstacles { squeezes: vec![Squeeze::empty(); uses.blocks.len()], pages, first_page }
    }

    /// Whether a crossed block has a conflict anywhere, at its entry, and at its exit.
    #[inline]
    pub fn crossing(&self, bounds: &Bounds) -> [bool; 3] {
        let Page(facts) = self.pages[bounds.position as usize / 64 - self.first_page];
        std::array::from_fn(|fact| facts[fact] >> (bounds.position % 64) & 1 != 0)
    }

    fn with(uses: &Uses, conflict: impl Fn(&Bounds) -> Conflict) -> Obstacles {
        let mut found = Obstacles::none(uses);
        for (squeeze, block) in found.squeezes.iter_mut().zip(&uses.blocks) {
            *squeeze = Squeeze::new(block, conflict(&block.bounds));
        }
        for bounds in &uses.crossed {
            found.pages[bounds.position as usize / 64 - found.first_page].note(bounds, conflict(bounds));
        }
        found
    }

    #[inline]
    fn add(&mut self, squeezes: &[Squeeze], pages: &[Page]) {
        self.squeezes.iter_mut().zip(squeezes).for_each(|(all, squeeze)| *all |= *squeeze);
        for (all, page) in self.pages.iter_mut().zip(pages) {
            all.0 = std::array::from_fn(|fact| all.0[fact] | page.0[fact]);
        }
    }
}

/// What was last worked out for one column.
#[derive(Clone, Default)]
struct Remembered {
    /// The column's count of edits then.
    edits: u32,
    /// Each with the blocks that it is filled in for.
    pages: Vec<(Page, u64)>,
    /// The survey that it was last part of, and its row in that one's tables.
    row: (u32, usize),
}

/// What surveys keep from one to the next.
#[derive(Default)]
pub struct Memory {
    columns: Vec<Remembered>,
    surveys: u32,
    squeezes: Vec<Squeeze>,
    pages: Vec<Page>,
}

/// The blocks of a range within one page.
#[derive(Clone)]
struct Wanted<'a> {
    bounds: [Option<&'a Bounds>; 64],
    all: u64,
    crossed: u64,
    /// Those whose last split point depends on the range, so that what others found does not hold.
    unsteady: u64,
}

/// Finds the obstacles to one range, register after register.
pub struct Survey<'a> {
    uses: &'a Uses,
    memory: &'a mut Memory,
    wanted: Vec<Wanted<'a>>,
    /// For each block with uses, what a conflict from end to end does to it.
    tightest: Vec<Squeeze>,
    rows: usize,
    calls: Vec<(RegMask, Obstacles)>,
    units: Vec<(usize, Obstacles)>,
    found: Obstacles,
}

impl<'a> Survey<'a> {
    pub fn new(work: &Work, memory: &'a mut Memory, uses: &'a Uses) -> Survey<'a> {
        memory.surveys += 1;
        memory.squeezes.clear();
        memory.pages.clear();
        let (found, mut calls) = (Obstacles::none(uses), Vec::<(RegMask, Obstacles)>::new());
        let mut wanted = vec![Wanted { bounds: [None; 64], all: 0, crossed: 0, unsteady: 0 }; found.pages.len()];
        for (number, bounds) in uses.all_bounds().enumerate() {
            let (page, bit) =
                (&mut wanted[bounds.position as usize / 64 - found.first_page], 1 << (bounds.position % 64));
            page.bounds[bounds.position as usize % 64] = Some(bounds);
            page.all |= bit;
            page.crossed |= if number >= uses.blocks.len() { bit } else { 0 };
            page.unsteady |= if may_leave_early(work.f, bounds) { bit } else { 0 };
            for &(_, mask) in work.live.masks_between(bounds.start, bounds.end) {
                if calls.iter().all(|(known, _)| *known != mask) {
                    calls.push((
                        mask,
                        Obstacles::with(uses, |bounds| Conflict::of_calls(work, bounds, |other| other == mask)),
                    ));
                }
            }
        }
        let tightest = uses.blocks.iter().map(|block| Squeeze::new(block, Conflict::THROUGHOUT)).collect();
        Survey { uses, memory, wanted, tightest, rows: 0, calls, units: Vec::new(), found }
    }

    /// The obstacles to having `phys`.
    pub fn of(&mut self, work: &mut Work, phys: PhysReg) -> &Obstacles {
        self.found.squeezes.fill(Squeeze::empty());
        self.found.pages.fill(Page::default());
        let matrix = &*work.seats.matrix;
        for number in matrix.columns_of(phys).filter(|number| !matrix.column(*number).is_empty()) {
            let row = self.row(number, matrix.column(number));
            let (squeezes, pages) = (row * self.found.squeezes.len(), row * self.found.pages.len());
            self.found.add(&self.memory.squeezes[squeezes..], &self.memory.pages[pages..]);
        }
        if matrix.named_units().overlaps(phys) {
            for unit in phys.units().filter(|unit| matrix.named_units().contains_unit(*unit)) {
                let at = self.units.iter().position(|(known, _)| *known == unit).unwrap_or_else(|| {
                    let range = work.live.unit(work.f, unit);
                    self.units.push((unit, Obstacles::with(self.uses, |bounds| Conflict::of_range(range, bounds))));
                    self.units.len() - 1
                });
                self.found.add(&self.units[at].1.squeezes, &self.units[at].1.pages);
            }
        }
        for (_, calls) in self.calls.iter().filter(|(mask, _)| work.f.pools.clobbers(*mask, phys)) {
            self.found.add(&calls.squeezes, &calls.pages);
        }
        &self.found
    }

    /// The row of a column in the tables, which is added if this survey has not met it.
    #[inline]
    fn row(&mut self, number: usize, column: &Column) -> usize {
        if self.memory.columns.len() <= number {
            self.memory.columns.resize(number + 1, Remembered::default());
        }
        if self.memory.columns[number].row.0 != self.memory.surveys {
            self.add_row(number, column);
        }
        self.memory.columns[number].row.1
    }

    fn add_row(&mut self, number: usize, column: &Column) {
        let Memory { columns, surveys, squeezes, pages } = &mut *self.memory;
        let (known, first_page) = (&mut columns[number], self.found.first_page);
        if std::mem::replace(&mut known.edits, column.edits()) != column.edits() {
            known.pages.clear();
        }
        known.pages.resize(known.pages.len().max(first_page + self.wanted.len()), Default::default());
        known.row = (*surveys, self.rows);
        self.rows += 1;
        let mut ahead = column.after(SlotIndex::ZERO);
        for (wanted, (page, filled)) in self.wanted.iter().zip(&mut known.pages[first_page..]) {
            let mut missing = wanted.all & !*filled;
            page.0 = std::array::from_fn(|fact| page.0[fact] & !missing);
            while let Some(Some(bounds)) = wanted.bounds.get(missing.trailing_zeros() as usize) {
                page.note(bounds, Conflict::walking(column, &mut ahead, bounds));
                missing &= missing - 1;
            }
            *filled |= wanted.all & !wanted.unsteady;
            pages.push(Page(std::array::from_fn(|fact| page.0[fact] & wanted.crossed)));
        }
        // Most blocks are either free or taken from end to end.
        let (row, mut ahead) = (squeezes.len(), column.after(SlotIndex::ZERO));
        squeezes.extend_from_slice(&self.tightest);
        for (squeeze, block) in squeezes[row..].iter_mut().zip(&self.uses.blocks) {
            let Page([any, entry, exit]) = known.pages[block.bounds.position as usize / 64].0;
            let bit = 1 << (block.bounds.position % 64);
            if any & bit == 0 {
                *squeeze = Squeeze::empty();
            } else if entry & exit & bit == 0 {
                *squeeze = Squeeze::new(block, Conflict::walking(column, &mut ahead, &block.bounds));
            }
        }
    }
}

fn may_leave_early(f: &Function, bounds: &Bounds) -> bool {
    f[bounds.block].successors().iter().any(|next| f[*next].is_landing_pad || f[*next].is_inline_asm_br_target)
}
