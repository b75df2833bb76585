//! Who holds one register, and when.

use std::ops::ControlFlow;

use mird_mir::VReg;

use crate::live::Relabel;
use crate::{LiveRange, SlotIndex};

/// A stretch over which one virtual register holds a physical one.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Tenancy {
    pub start: SlotIndex,
    pub end: SlotIndex,
    pub reg: VReg,
}

/// The tenancies of one dword, or of one half of it, in order.
#[derive(Clone, Default)]
pub struct Column(Vec<Tenancy>);

/// The number of leading items for which `is_past` holds, found in a time that grows with that number.
#[inline]
pub fn gallop<T>(items: &[T], is_past: impl Fn(&T) -> bool) -> usize {
    let mut reach = 1;
    while reach <= items.len() && is_past(&items[reach - 1]) {
        reach *= 2;
    }
    reach / 2 + items[reach / 2..(reach - 1).min(items.len())].partition_point(is_past)
}

impl Column {
    pub(super) const EMPTY: &Column = &Column(Vec::new());

    /// Whether nobody ever holds it.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The tenancies that end after `index`.
    #[inline]
    pub fn after(&self, index: SlotIndex) -> &[Tenancy] {
        &self.0[self.0.partition_point(|tenancy| tenancy.end <= index)..]
    }

    /// Visits the tenancies that overlap `range`, in order, until `visit` breaks.
    #[inline]
    pub fn try_overlaps(&self, range: &LiveRange, mut visit: impl FnMut(VReg) -> ControlFlow<()>) -> ControlFlow<()> {
        let (mut tenancies, mut segments) = (self.after(range.start()), &range.segments[..]);
        while let (Some(tenancy), Some(segment)) = (tenancies.first(), segments.first()) {
            if segment.end <= tenancy.start {
                segments = &segments[gallop(segments, |segment| segment.end <= tenancy.start)..];
            } else if tenancy.end <= segment.start {
                tenancies = &tenancies[gallop(tenancies, |tenancy| tenancy.end <= segment.start)..];
            } else {
                visit(tenancy.reg)?;
                tenancies = &tenancies[1..];
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether somebody holds it while `range` is live.
    #[inline]
    pub fn overlaps(&self, range: &LiveRange) -> bool {
        self.try_overlaps(range, |_| ControlFlow::Break(())).is_break()
    }

    pub(super) fn insert(&mut self, reg: VReg, range: &LiveRange) {
        let spans: smallvec::SmallVec<[_; 8]> = range.spans().map(|(start, end)| Tenancy { start, end, reg }).collect();
        let mut unmoved = self.0.len();
        self.0.extend_from_slice(&spans);
        for (earlier, tenancy) in spans.into_iter().enumerate().rev() {
            let at = self.0[..unmoved].partition_point(|other| other.start < tenancy.start);
            self.0.copy_within(at..unmoved, at + earlier + 1);
            self.0[at + earlier] = tenancy;
            unmoved = at;
        }
    }

    pub(super) fn remove(&mut self, reg: VReg, range: &LiveRange) {
        let first = self.0.len() - self.after(range.start()).len();
        let last = first + gallop(&self.0[first..], |tenancy| tenancy.start < range.end());
        self.0.extract_if(first..last, |tenancy| tenancy.reg == reg).for_each(drop);
    }

    pub(super) fn relabel(&mut self, relabel: &Relabel) {
        for tenancy in &mut self.0 {
            relabel.apply(&mut tenancy.start);
            relabel.apply(&mut tenancy.end);
        }
    }
}
