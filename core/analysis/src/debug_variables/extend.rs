//! Extends each value of a variable down its block, for as long as its registers hold it.

use std::collections::VecDeque;

use mird_mir::{Function, Operand};
use smallvec::SmallVec;

use super::track::{Location, Span, Track, Value};
use crate::{LiveIntervals, SlotIndex};

impl Track {
    /// Extends the values that so far only have a start. One whose register dies goes on in a copy, if one lives.
    pub(super) fn extend_all(&mut self, f: &mut Function, live: &LiveIntervals) {
        let mut pending: VecDeque<_> = self.spans.iter().map(|span| (span.start, span.value.clone())).collect();
        while let Some((start, value)) = pending.pop_front() {
            // A value in physical registers alone needs no extent: nothing will move it.
            if value.is_unknown() || value.locations.iter().all(|it| it.reg().is_some_and(|reg| reg.reg.is_physical()))
            {
                continue;
            }
            if let Some((end, dying)) = self.extend(live, start, &value)
                && let Some(heir) = self.value_in_copies(f, live, &value, end, &dying)
            {
                self.insert(end, live.indexes.next_slot(end), heir.clone());
                pending.push_back((end, heir));
            }
        }
    }

    /// Returns where the value ends and the locations that die there, unless its block or a later value ends it.
    fn extend(
        &mut self,
        live: &LiveIntervals,
        start: SlotIndex,
        value: &Value,
    ) -> Option<(SlotIndex, SmallVec<[Location; 1]>)> {
        let end_of = |location: &Location| Some(live.virt.get(location.virt()?)?.segment_at(start)?.end);
        let block_end = live.indexes.block_end(live.indexes.block_at(start));
        let end = value.locations.iter().filter_map(end_of).fold(block_end, SlotIndex::min);
        let (position, from) = (self.find(start), live.indexes.next_slot(start));
        self.spans.get(position).filter(|own| own.value == *value && own.end == from)?;
        let next = self.spans.get(position + 1).map(|next| next.start).filter(|next| *next < end);
        if from < next.unwrap_or(end) {
            self.insert(from, next.unwrap_or(end), value.clone());
        }
        let dying = value.locations.iter().copied().filter(|location| end_of(location) == Some(end));
        (next.is_none() && end < block_end).then(|| (end, dying.collect()))
    }

    /// The value with each of `dying` replaced by a copy of it that is live at `end`.
    fn value_in_copies(
        &self,
        f: &mut Function,
        live: &LiveIntervals,
        value: &Value,
        end: SlotIndex,
        dying: &[Location],
    ) -> Option<Value> {
        if self.spans.get(self.find(end)).is_some_and(|span| span.start <= end) {
            return None;
        }
        let copy_of = |location: &Location| {
            let reg = location.reg().filter(|reg| reg.sub.is_none())?.virt()?;
            f.uses(reg).filter(|(_, input)| input.sub.is_none()).find_map(|(at, _)| {
                let (to, _) = f.inst(at.inst).as_copy()?;
                let (index, interval) = (live.index(f, at.inst), live.virt.get(to.virt()?)?);
                let is_reached = self.spans.get(self.find(index.early())).is_some_and(|span| span.value == *value);
                let lives_on = interval.value_at(end).is_some_and(|held| interval.value_at(index.reg()) == Some(held));
                (is_reached && lives_on).then(|| Location::of(&Operand::Reg(to)))
            })
        };
        let copies: SmallVec<[Location; 1]> = dying.iter().map(copy_of).collect::<Option<_>>()?;
        Some(value.map(&mut f.pools, |location| {
            dying.iter().position(|it| *it == location).map_or(location, |it| copies[it])
        }))
    }

    /// Cuts the spans that cross the edge of one of `ranges`. As in llc, those that lie wholly between two stay.
    /// Returns the starts that moved.
    pub(super) fn trim_to(&mut self, ranges: &[(SlotIndex, SlotIndex)]) -> Vec<SlotIndex> {
        let mut moved = Vec::new();
        for (number, &(start, end)) in ranges.iter().enumerate() {
            let first = self.find(start);
            if let Some(span) = self.spans.get_mut(first).filter(|span| span.start < start) {
                span.start = start;
                moved.push(start);
            }
            let last = self.find(end);
            let Some(span) = self.spans.get_mut(last).filter(|span| span.start < end) else { continue };
            let resumed = ranges.get(number + 1).filter(|(next, _)| *next < span.end);
            let rest = resumed.map(|&(start, _)| Span { start, ..span.clone() });
            span.end = end;
            self.spans.splice(last + 1..last + 1, rest);
        }
        moved
    }
}
