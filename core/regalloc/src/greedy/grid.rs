//! A quick, one-sided answer to which registers of a plane are taken while a range is live.
//!
//! Time is cut into cells, one for each instruction that was there when the indexes were last spread, and the
//! cells are the leaves of a tree. A tenancy is entered in the cells that it covers wholly, and a query reads
//! the cells that it touches. So a register that the grid calls taken is taken, and nearly all that it calls
//! free are free. The matrix decides about those.

use mird_analysis::{LiveRange, SlotIndex, SlotIndexes};

use super::bits::Bits;

const FAN_OUT: usize = 4;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Node {
    /// Taken in all cells below, and entered here rather than in them.
    throughout: Bits,
    /// Entered here or anywhere below.
    somewhere: Bits,
}

/// The grid of one plane.
pub struct Grid {
    /// The cells first, the root last.
    levels: Vec<Vec<Node>>,
    shift: u32,
}

impl Grid {
    pub fn new(indexes: &SlotIndexes) -> Grid {
        let shift = indexes.key_shift();
        let cells = (indexes.last().key() >> shift) as usize + 2;
        let sizes = std::iter::successors(Some(cells), |&size| (size > 1).then(|| size.div_ceil(FAN_OUT)));
        Grid { levels: sizes.map(|size| vec![Node::default(); size]).collect(), shift }
    }

    /// Cells meet at the moment at which instructions read and write, which is where most segments end.
    #[inline]
    fn cell(&self, index: SlotIndex) -> usize {
        ((index.key() + (1 << self.shift) - SlotIndex::ZERO.reg().key()) >> self.shift) as usize
    }

    /// Notes that `regs` are taken while `range` is live, or that they no longer are.
    pub fn mark(&mut self, range: &LiveRange, regs: Bits, is_taken: bool) {
        for (start, end) in range.spans() {
            let (first, end) = (self.cell(start.just_before()) + 1, self.cell(end));
            if first < end {
                self.mark_cells(first, end, regs, is_taken);
            }
        }
    }

    fn mark_cells(&mut self, first: usize, end: usize, regs: Bits, is_taken: bool) {
        let (mut inner, mut edges) = (first..end, [first, end - 1]);
        let mut below: &[Node] = &[];
        for level in &mut self.levels {
            let change = |bits: Bits| if is_taken { bits | regs } else { bits - regs };
            let mut has_changed = !inner.is_empty();
            peel(&mut inner, |node| {
                let node = &mut level[node];
                *node = Node { throughout: change(node.throughout), somewhere: change(node.somewhere) };
            });
            for &edge in &edges[usize::from(edges[0] == edges[1])..] {
                let node = &mut level[edge];
                let somewhere = if is_taken {
                    node.somewhere | regs
                } else {
                    let children = &below[(edge * FAN_OUT).min(below.len())..((edge + 1) * FAN_OUT).min(below.len())];
                    children.iter().fold(node.throughout, |all, child| all | child.somewhere)
                };
                has_changed |= std::mem::replace(&mut node.somewhere, somewhere) != somewhere;
            }
            if !has_changed {
                break;
            }
            (below, edges) = (level, [edges[0] / FAN_OUT, edges[1] / FAN_OUT]);
        }
    }

    /// Registers that are certainly taken at some point of `range`.
    #[inline]
    pub fn taken(&self, range: &LiveRange) -> Bits {
        let mut taken = Bits::default();
        for (start, end) in range.spans() {
            let (mut first, mut last) = (self.cell(start), self.cell(end.just_before()));
            let mut inner = first..last + 1;
            for level in &self.levels {
                peel(&mut inner, |node| taken |= level[node].somewhere);
                taken |= level[first].throughout | level[last].throughout;
                (first, last) = (first / FAN_OUT, last / FAN_OUT);
            }
        }
        taken
    }
}

/// Replaces a run of nodes by the parents that it covers wholly, and visits the nodes that are left over.
#[inline]
fn peel(run: &mut std::ops::Range<usize>, mut visit: impl FnMut(usize)) {
    if run.start < run.end {
        let start = run.start.next_multiple_of(FAN_OUT).min(run.end);
        let end = (run.end / FAN_OUT * FAN_OUT).max(start);
        (run.start..start).for_each(&mut visit);
        (end..run.end).for_each(visit);
        *run = start / FAN_OUT..end / FAN_OUT;
    }
}
