//! Splits a range within one block around the run of uses that could best evict its rivals.

use mird_analysis::allocation::Matrix;
use mird_analysis::context::observer::SplitKind;
use mird_analysis::{LiveIntervals, PassResult, SlotIndex, SlotIndexes};
use mird_mir::VReg;
use mird_target::PhysReg;

use super::editor::{Editor, Placement, Splitter};
use super::uses::{BlockUses, Uses};
use super::zones::Piece;
use crate::greedy::order::Order;
use crate::greedy::queue::Stage;
use crate::greedy::seats::Calls;
use crate::greedy::weights::{density, heavier};
use crate::greedy::work::Work;

/// Leans toward the earlier of two nearly equal choices.
const HYSTERESIS: f32 = 2007.0 / 2048.0;
/// With more uses than this, weighing every run would cost more than it saves.
const MANY_USES: usize = 128;

/// Returns the new registers.
pub fn around_busiest_uses(
    work: &mut Work,
    splitter: &mut Splitter,
    uses: &Uses,
    order: &Order,
) -> PassResult<Vec<VReg>> {
    let ([block], points @ [_, _, _, ..]) = (&uses.blocks[..], &uses.points[..]) else { return Ok(Vec::new()) };
    let calls = Calls::across(work.live, &work.live[uses.reg]);
    let call_gaps = if calls.any() { gaps_with_calls(work.live, block, points) } else { Vec::new() };
    let mut rivals = Rivals::new(uses, block);
    let mut search = Search {
        block,
        numbers: points.iter().map(|point| work.live.indexes.number(*point)).collect(),
        frequency: block.bounds.frequency as f32 * (1.0 / work.flow.frequencies.entry() as f32),
        must_shrink: work.queue.stage(uses.reg) >= Stage::SplitSmaller,
        best: None,
        best_lead: 0.0,
    };
    let heaviest = search.heaviest_run();
    for phys in order.iter() {
        work.cancel.poll()?;
        let gaps = rivals.weigh_gaps(work, phys);
        if calls.clobber(work.f, phys) {
            call_gaps.iter().for_each(|&gap| gaps[gap] = f32::INFINITY);
        }
        if gaps.iter().any(|rival| heaviest - rival > search.best_lead) {
            search.slide(gaps);
        }
    }
    let Some((first, last)) = search.best else { return Ok(Vec::new()) };
    let mut editor = Editor::new(work, splitter, uses.reg, Placement::AtBorders);
    editor.isolate(points[first], points[last])?;
    let pieces = editor.finish(SplitKind::Local)?;
    if last - first + search.copies(first, last) >= points.len() - 1 {
        for &(reg, _) in pieces.iter().filter(|(_, piece)| *piece == Piece(1)) {
            work.queue.set_stage(reg, Stage::SplitSmaller);
        }
    }
    Ok(pieces.into_iter().map(|(reg, _)| reg).collect())
}

/// The gaps between `points` that have a call in them or at either end. One at the very last point is harmless.
fn gaps_with_calls(live: &LiveIntervals, block: &BlockUses, points: &[SlotIndex]) -> Vec<usize> {
    let (mut calls, mut gaps) = (live.masks_between(points[0].reg(), block.bounds.end), Vec::new());
    for (gap, end) in points[1..].iter().enumerate() {
        let Some((call, _)) = calls.first() else { break };
        if call.is_earlier_inst(*end) || (call.same_inst(*end) && gap + 2 < points.len()) {
            gaps.push(gap);
            calls = &calls[calls.partition_point(|(call, _)| call.is_earlier_inst(*end))..];
        }
    }
    gaps
}

/// For each gap between two uses, the heaviest rival for a register. Each column is looked at once.
struct Rivals<'a> {
    reg: VReg,
    points: &'a [SlotIndex],
    start: SlotIndex,
    end: SlotIndex,
    /// For each column that was looked at, where its weights start in `table` if it has rivals.
    rows: Vec<Option<Option<u32>>>,
    table: Vec<f32>,
    combined: Vec<f32>,
}

impl<'a> Rivals<'a> {
    fn new(uses: &'a Uses, block: &BlockUses) -> Rivals<'a> {
        Rivals {
            reg: uses.reg,
            points: &uses.points,
            start: if block.is_live_in { block.first.base() } else { block.first },
            end: if block.is_live_out { block.last.dead() } else { block.last },
            rows: Vec::new(),
            table: Vec::new(),
            combined: vec![0.0; uses.points.len() - 1],
        }
    }

    fn weigh_gaps(&mut self, work: &mut Work, phys: PhysReg) -> &mut [f32] {
        let matrix = &*work.seats.matrix;
        self.combined.fill(0.0);
        for column in matrix.columns_of(phys) {
            if let Some(row) = self.row(work.live, matrix, column) {
                self.combined
                    .iter_mut()
                    .zip(&self.table[row as usize..])
                    .for_each(|(all, weight)| *all = heavier(*all, *weight));
            }
        }
        for unit in phys.units().filter(|unit| matrix.named_units().contains_unit(*unit)) {
            let fixed = &*work.live.unit(work.f, unit);
            let claims =
                fixed.segments[fixed.find(self.start)..].iter().map(|claim| (claim.start, claim.end, f32::INFINITY));
            raise_gaps(&mut self.combined, self.points, self.end, claims);
        }
        &mut self.combined
    }

    fn row(&mut self, live: &LiveIntervals, matrix: &Matrix, number: usize) -> Option<u32> {
        self.rows.resize(self.rows.len().max(number + 1), None);
        *self.rows[number].get_or_insert_with(|| {
            let (column, row) =
                (Some(matrix.column(number)).filter(|column| column.overlaps(&live[self.reg]))?, self.table.len());
            self.table.resize(row + self.combined.len(), 0.0);
            let claims = column.after(self.start).iter().map(|claim| (claim.start, claim.end, claim.weight));
            raise_gaps(&mut self.table[row..], self.points, self.end, claims);
            Some(row as u32)
        })
    }
}

/// Raises each gap to the weight of the claims that touch it. A claim at a use counts on both sides of it.
#[inline]
fn raise_gaps(
    gaps: &mut [f32],
    points: &[SlotIndex],
    end: SlotIndex,
    claims: impl Iterator<Item = (SlotIndex, SlotIndex, f32)>,
) {
    let mut gap = 0;
    for (start, stop, weight) in claims.take_while(|(start, ..)| *start < end) {
        loop {
            let Some(next) = points.get(gap + 1) else { return };
            if next.dead() >= start {
                gaps[gap] = heavier(gaps[gap], weight);
                if next.base() >= stop {
                    break;
                }
            }
            gap += 1;
        }
    }
}

/// Looks for the run of uses whose weight as a register of its own most exceeds that of its rivals.
struct Search<'a> {
    block: &'a BlockUses,
    /// llc's number for each use.
    numbers: Vec<u32>,
    frequency: f32,
    must_shrink: bool,
    best: Option<(usize, usize)>,
    best_lead: f32,
}

impl Search<'_> {
    /// The copies that lead into and out of a run.
    #[inline]
    fn copies(&self, first: usize, last: usize) -> usize {
        usize::from(first != 0 || self.block.is_live_in)
            + usize::from(last + 1 != self.numbers.len() || self.block.is_live_out)
    }

    /// The weight that a run would have as a register of its own.
    #[inline]
    fn weight(&self, first: usize, last: usize) -> f32 {
        let (copies, length) = (self.copies(first, last), self.numbers[last].wrapping_sub(self.numbers[first]));
        let accesses = last - first + copies + 1;
        density(self.frequency * accesses as f32, length.wrapping_add(copies as u32 * SlotIndexes::STRIDE))
    }

    /// A weight that no run exceeds. It rules out most registers without a search.
    fn heaviest_run(&self) -> f32 {
        let count = self.numbers.len();
        let runs = (1..count).flat_map(|last| (0..last).map(move |first| (first, last)));
        if count > MANY_USES {
            f32::INFINITY
        } else {
            runs.map(|(first, last)| self.weight(first, last)).fold(0.0, heavier)
        }
    }

    /// Whether a run would outweigh `rival`. It becomes the best if it does so by the most.
    #[inline]
    fn consider(&mut self, first: usize, last: usize, rival: f32) -> bool {
        let copies = self.copies(first, last);
        if rival == f32::INFINITY || (self.must_shrink && last - first + copies + 1 >= self.numbers.len()) {
            return false;
        }
        let weight = self.weight(first, last);
        let wins = weight * HYSTERESIS >= rival;
        if wins && weight - rival > self.best_lead {
            (self.best, self.best_lead) = (Some((first, last)), HYSTERESIS * (weight - rival));
        }
        wins
    }

    /// Moves a window over the uses, which grows while it would win and shrinks while it would not.
    fn slide(&mut self, gaps: &[f32]) {
        let (mut first, mut last, mut rival) = (0, 1, gaps[0]);
        while self.copies(first, last) != 0 {
            if !self.consider(first, last, rival) {
                first += 1;
                if gaps[first - 1] >= rival {
                    rival = gaps[first..last].iter().copied().fold(0.0, heavier);
                }
                if first < last {
                    continue;
                }
            }
            let Some(&next) = gaps.get(last) else { break };
            (rival, last) = (heavier(rival, next), last + 1);
        }
    }
}
