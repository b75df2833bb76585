//! Who holds one register, and when.

use std::ops::ControlFlow;

use mird_mir::VReg;

use crate::live::Relabel;
use crate::{LiveInterval, LiveRange, SlotIndex};

/// Into how many equal periods the keys of slot indexes are cut. They have 63 bits.
const PERIODS: usize = 64;
/// A shorter column is searched as it is.
const INDEXED_FROM: usize = 16;

/// A stretch over which one virtual register holds a physical one.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Tenancy {
    pub start: SlotIndex,
    pub end: SlotIndex,
    pub reg: VReg,
    /// The spill weight of `reg`.
    pub weight: f32,
}

/// The tenancies of one dword, or of one half of it, in order.
#[derive(Clone, Default)]
pub struct Column {
    tenancies: Vec<Tenancy>,
    /// For each period, how many tenancies end before it.
    ended: Option<Box<[u32; PERIODS + 1]>>,
    edits: u32,
}

#[inline]
fn period(index: SlotIndex) -> usize {
    ((index.key() >> (63 - PERIODS.ilog2())) as usize).min(PERIODS - 1)
}

/// The number of leading items for which `is_past` holds, found in a time that grows with that number.
#[inline]
fn gallop<T>(items: &[T], is_past: impl Fn(&T) -> bool) -> usize {
    let mut reach = 1;
    while reach <= items.len() && is_past(&items[reach - 1]) {
        reach *= 2;
    }
    reach / 2 + items[reach / 2..(reach - 1).min(items.len())].partition_point(is_past)
}

/// Adds `change` to the count of each period after that of `end`.
#[inline]
fn count(ended: &mut Option<Box<[u32; PERIODS + 1]>>, end: SlotIndex, change: i32) {
    if let Some(ended) = ended {
        ended[period(end) + 1..].iter_mut().for_each(|count| *count = count.wrapping_add_signed(change));
    }
}

impl Column {
    pub(super) const EMPTY: &Column = &Column { tenancies: Vec::new(), ended: None, edits: 0 };

    /// Whether nobody ever holds it.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tenancies.is_empty()
    }

    /// A count that grows whenever a tenancy comes or goes.
    #[inline]
    pub fn edits(&self) -> u32 {
        self.edits
    }

    /// The position of the first tenancy that ends after `index`.
    #[inline]
    fn find(&self, index: SlotIndex) -> usize {
        let bounds = |ended: &[u32]| ended[period(index)] as usize..ended[period(index) + 1] as usize;
        let within = self.ended.as_deref().map_or(0..self.tenancies.len(), |ended| bounds(ended));
        within.start + self.tenancies[within].partition_point(|tenancy| tenancy.end <= index)
    }

    /// The tenancies that end after `index`.
    #[inline]
    pub fn after(&self, index: SlotIndex) -> &[Tenancy] {
        &self.tenancies[self.find(index)..]
    }

    /// The tenancies that touch the stretch from `start` up to `end`.
    #[inline]
    pub fn between(&self, start: SlotIndex, end: SlotIndex) -> &[Tenancy] {
        let (first, last) = (self.find(start), self.find(end));
        let is_cut = self.tenancies.get(last).is_some_and(|tenancy| tenancy.start < end);
        &self.tenancies[first..(last + usize::from(is_cut)).max(first)]
    }

    /// Visits the tenancies that overlap `range`, in order, until `visit` breaks.
    #[inline]
    pub fn try_overlaps(
        &self,
        range: &LiveRange,
        mut visit: impl FnMut(&Tenancy) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut tenancies, mut segments) = (self.after(range.start()), &range.segments[..]);
        while let ([tenancy, later @ ..], [segment, rest @ ..]) = (tenancies, segments) {
            if segment.end <= tenancy.start {
                segments = &rest[gallop(rest, |segment| segment.end <= tenancy.start)..];
            } else if tenancy.end <= segment.start {
                tenancies = &later[gallop(later, |tenancy| tenancy.end <= segment.start)..];
            } else {
                visit(tenancy)?;
                tenancies = later;
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether somebody holds it while `range` is live.
    #[inline]
    pub fn overlaps(&self, range: &LiveRange) -> bool {
        self.try_overlaps(range, |_| ControlFlow::Break(())).is_break()
    }

    /// Adds the tenancies of `range`, which is a part of `interval`.
    pub(super) fn insert(&mut self, interval: &LiveInterval, range: &LiveRange) {
        let (reg, weight) = (interval.reg, interval.weight);
        let placed = range.spans().map(|(start, end)| (self.find(start), Tenancy { start, end, reg, weight }));
        let placed: smallvec::SmallVec<[_; 8]> = placed.collect();
        let mut unmoved = self.tenancies.len();
        self.tenancies.extend(placed.iter().map(|(_, tenancy)| *tenancy));
        for (earlier, &(at, tenancy)) in placed.iter().enumerate().rev() {
            let at = at.min(unmoved);
            self.tenancies.copy_within(at..unmoved, at + earlier + 1);
            self.tenancies[at + earlier] = tenancy;
            count(&mut self.ended, tenancy.end, 1);
            unmoved = at;
        }
        self.edits += 1;
        if self.ended.is_none() {
            self.index();
        }
    }

    pub(super) fn remove(&mut self, reg: VReg, range: &LiveRange) {
        let first = self.find(range.start());
        let within = first..first + self.between(range.start(), range.end()).len();
        for tenancy in self.tenancies.extract_if(within, |tenancy| tenancy.reg == reg) {
            count(&mut self.ended, tenancy.end, -1);
        }
        self.edits += 1;
    }

    fn index(&mut self) {
        self.ended = (self.tenancies.len() >= INDEXED_FROM).then(|| {
            let mut ended = Box::new([0; PERIODS + 1]);
            self.tenancies.iter().for_each(|tenancy| ended[period(tenancy.end) + 1] += 1);
            (1..=PERIODS).for_each(|period| ended[period] += ended[period - 1]);
            ended
        });
    }

    pub(super) fn relabel(&mut self, relabel: &Relabel) {
        for tenancy in &mut self.tenancies {
            relabel.apply(&mut tenancy.start);
            relabel.apply(&mut tenancy.end);
        }
        self.index();
    }
}
