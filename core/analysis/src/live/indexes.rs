//! The linear order of a function's instructions and block boundaries.
//!
//! Each has two labels. Its [`SlotIndex`] is a key with so much room around it that it stays put while
//! a pass works. Its number is llc's, 16 apart at first and shifted when a gap fills, and matters only
//! because heuristics measure distances in it. An erased instruction leaves its place behind, as in llc.
//!
//! The allocator is the first to measure, and it starts by numbering afresh. So until then no number is shifted,
//! and neighbours may share one.

use cranelift_entity::packed_option::PackedOption;
use mird_mir::{At, Block, Function, Inst};
use mird_target::op;
use rustc_hash::FxHashMap;

use super::SlotIndex;

/// Less room than this between two keys is a reason to spread them out again.
const COMFORTABLE_GAP: u64 = 1 << 26;

#[derive(Clone, Copy)]
struct Place {
    key: SlotIndex,
    number: u32,
    prev: u32,
    next: u32,
    inst: PackedOption<Inst>,
    /// The block that it is in or starts. The end of the function belongs to the last block.
    block: Block,
    /// How many places were inserted in a row up to this one, each after the one before, or if negative each before.
    run: i32,
}

/// The index of every instruction but debug instructions and the inner members of bundles.
#[derive(Clone)]
pub struct SlotIndexes {
    /// The evenly spread places in order, then the inserted ones. The two ends link to themselves.
    places: Vec<Place>,
    /// The key of a spread place is its position shifted by this.
    shift: u32,
    inserted: FxHashMap<SlotIndex, u32>,
    last: u32,
    of_inst: Vec<SlotIndex>,
    of_block: Vec<(SlotIndex, SlotIndex)>,
    smallest_gap: u64,
    /// Whether numbers are kept exact. Shifting them takes quadratic time while whole blocks are reordered.
    is_packed: bool,
}

/// Translates the indexes from before [`SlotIndexes::spread`].
pub struct Relabel {
    shift: u32,
    inserted: FxHashMap<SlotIndex, u32>,
    keys: Vec<SlotIndex>,
}

impl Relabel {
    /// Replaces an old index by its new one.
    #[inline]
    pub fn apply(&self, index: &mut SlotIndex) {
        if *index != SlotIndex::MAX {
            *index = index.moved_to(self.keys[position(*index, self.shift, &self.inserted)]);
        }
    }
}

#[inline]
fn position(index: SlotIndex, shift: u32, inserted: &FxHashMap<SlotIndex, u32>) -> usize {
    let key = index.base();
    if key.0.trailing_zeros() >= shift { (key.0 >> shift) as usize } else { inserted[&key] as usize }
}

fn shift_for(places: usize) -> u32 {
    (places as u64).leading_zeros().min(62) - 1
}

fn needs_index(f: &Function, inst: Inst) -> bool {
    !f.inst(inst).is_debug() && f.inst(inst).opcode() != op::PSEUDO_PROBE
}

impl SlotIndexes {
    /// How far apart the numbers of neighbouring instructions are at first.
    pub const STRIDE: u32 = 16;

    /// Numbers a function afresh.
    pub fn compute(f: &Function) -> SlotIndexes {
        let mut indexes = SlotIndexes {
            places: Vec::with_capacity(f.num_inst_ids() + f.blocks().len() + 1),
            shift: shift_for(f.num_inst_ids() + f.blocks().len() + 1),
            inserted: FxHashMap::default(),
            last: 0,
            of_inst: vec![SlotIndex::MAX; f.num_inst_ids()],
            of_block: vec![Default::default(); f.num_block_ids()],
            smallest_gap: u64::MAX,
            is_packed: false,
        };
        let mut start = indexes.append(None, f.entry().unwrap_or(Block(0)));
        for &block in f.blocks() {
            for inst in f.bundles(block).filter(|inst| needs_index(f, *inst)) {
                indexes.of_inst[inst.0 as usize] = indexes.append(Some(inst), block);
            }
            let end = indexes.append(None, f.next_block(block).unwrap_or(block));
            indexes.of_block[block.0 as usize] = (start, end);
            start = end;
        }
        indexes.places[indexes.last as usize].next = indexes.last;
        indexes
    }

    fn append(&mut self, inst: Option<Inst>, block: Block) -> SlotIndex {
        let at = self.places.len() as u32;
        let (key, number) = (SlotIndex(u64::from(at) << self.shift), at.wrapping_mul(Self::STRIDE));
        self.places.push(Place { key, number, prev: self.last, next: at + 1, inst: inst.into(), block, run: 0 });
        self.last = at;
        key
    }

    #[inline]
    fn position(&self, index: SlotIndex) -> usize {
        position(index, self.shift, &self.inserted)
    }

    #[inline]
    fn place(&self, index: SlotIndex) -> &Place {
        &self.places[self.position(index)]
    }

    /// The index of exactly this instruction, if it has one.
    #[inline]
    pub fn get(&self, inst: Inst) -> Option<SlotIndex> {
        self.of_inst.get(inst.0 as usize).copied().filter(|index| *index != SlotIndex::MAX)
    }

    /// The first moment of an instruction or of its bundle. One without an index gets that of the one before.
    #[inline]
    pub fn of(&self, f: &Function, inst: Inst) -> SlotIndex {
        self.get(inst).unwrap_or_else(|| self.of_member(f, inst))
    }

    #[cold]
    fn of_member(&self, f: &Function, inst: Inst) -> SlotIndex {
        f.bundle(inst).find_map(|member| self.get(member)).unwrap_or_else(|| self.before(f, inst))
    }

    /// The index of the nearest earlier instruction that has one, or the start of the block.
    pub fn before(&self, f: &Function, inst: Inst) -> SlotIndex {
        let mut earlier = std::iter::successors(f.prev_inst(inst), |inst| f.prev_inst(*inst));
        earlier.find_map(|inst| self.get(inst)).unwrap_or_else(|| self.block_start(f.block_of(inst)))
    }

    /// The index of the nearest later instruction that has one, or the end of the block.
    pub fn after(&self, f: &Function, inst: Inst) -> SlotIndex {
        self.at_or_after(f, f.after(inst))
    }

    /// The index of the first instruction from `at` on that has one, or the end of the block.
    pub fn at_or_after(&self, f: &Function, at: At) -> SlotIndex {
        let mut later = std::iter::successors(at.inst(), |inst| f.next_inst(*inst));
        later.find_map(|inst| self.get(inst)).unwrap_or_else(|| self.block_end(f.block_at(at)))
    }

    /// The instruction at an index, unless it is a block boundary or was removed.
    #[inline]
    pub fn inst_at(&self, index: SlotIndex) -> Option<Inst> {
        self.place(index).inst.expand()
    }

    /// The block that an index is in. A boundary belongs to the block that it starts.
    #[inline]
    pub fn block_at(&self, index: SlotIndex) -> Block {
        self.place(index).block
    }

    /// The block of the moment before an index. A boundary belongs to the block that it ends.
    #[inline]
    pub fn block_before(&self, index: SlotIndex) -> Block {
        let place = self.place(index);
        if index.is_block() { self.places[place.prev as usize].block } else { place.block }
    }

    /// The start of a block, and its end, which is the start of the next.
    #[inline]
    pub fn block_range(&self, block: Block) -> (SlotIndex, SlotIndex) {
        self.of_block[block.0 as usize]
    }

    /// The index before a block's first instruction.
    #[inline]
    pub fn block_start(&self, block: Block) -> SlotIndex {
        self.block_range(block).0
    }

    /// The index after a block's last instruction.
    #[inline]
    pub fn block_end(&self, block: Block) -> SlotIndex {
        self.block_range(block).1
    }

    /// How far an index's [`SlotIndex::key`] must be shifted down to count the evenly spread places before it.
    pub fn key_shift(&self) -> u32 {
        self.shift
    }

    /// The end of the function.
    pub fn last(&self) -> SlotIndex {
        self.places[self.last as usize].key
    }

    /// The same moment of the next place, even if its instruction is gone.
    #[inline]
    pub fn next_index(&self, index: SlotIndex) -> SlotIndex {
        index.moved_to(self.places[self.place(index).next as usize].key)
    }

    /// The same moment of the place before, even if its instruction is gone.
    #[inline]
    pub fn prev_index(&self, index: SlotIndex) -> SlotIndex {
        index.moved_to(self.places[self.place(index).prev as usize].key)
    }

    /// The next moment.
    #[inline]
    pub fn next_slot(&self, index: SlotIndex) -> SlotIndex {
        if index.is_dead() { self.next_index(index).base() } else { SlotIndex(index.0 + 1) }
    }

    /// The moment before. To search or compare, [`SlotIndex::just_before`] is cheaper.
    #[inline]
    pub fn prev_slot(&self, index: SlotIndex) -> SlotIndex {
        if index.is_block() { self.prev_index(index).dead() } else { index.just_before() }
    }

    /// The same moment of the next instruction, in whichever block, or the end of the function.
    pub fn next_inst_index(&self, index: SlotIndex) -> SlotIndex {
        let mut later = self.walk(self.position(index)).skip(1).map(|at| &self.places[at]);
        later.find(|place| place.inst.is_some()).map_or(self.last(), |place| index.moved_to(place.key))
    }

    /// The instructions from `start` up to but without `end`, with their indexes.
    pub fn insts_between(&self, start: SlotIndex, end: SlotIndex) -> impl Iterator<Item = (SlotIndex, Inst)> + '_ {
        let places = self.walk(self.position(start)).map(|at| &self.places[at]);
        places.take_while(move |place| place.key < end).filter_map(|place| Some((place.key, place.inst.expand()?)))
    }

    fn walk(&self, from: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(from), |at| Some(self.places[*at].next as usize).filter(|next| next != at))
    }

    /// llc's number for an index, with the moment in its two low bits.
    #[inline]
    pub fn number(&self, index: SlotIndex) -> u32 {
        self.place(index).number | index.moment()
    }

    /// The difference of two numbers.
    #[inline]
    pub fn distance(&self, from: SlotIndex, to: SlotIndex) -> i32 {
        self.number(to).wrapping_sub(self.number(from)) as i32
    }

    /// llc's estimate of how far apart two instructions are: 4 for each that is in its first place.
    #[inline]
    pub fn inst_distance(&self, from: SlotIndex, to: SlotIndex) -> i32 {
        (self.place(to).number.wrapping_sub(self.place(from).number) / 4) as i32
    }

    /// An index as llc prints it: `48r`.
    pub fn show(&self, index: SlotIndex) -> String {
        format!("{}{}", self.place(index).number, index.letter())
    }

    /// Indexes a new instruction, just after the one before it. Returns its first moment.
    pub fn insert(&mut self, f: &Function, inst: Inst) -> SlotIndex {
        self.insert_inst_after(self.position(self.before(f, inst)), f.block_of(inst), inst)
    }

    /// Indexes a new instruction just before the next one, so after the places of removed instructions.
    pub fn insert_late(&mut self, f: &Function, inst: Inst) -> SlotIndex {
        self.insert_inst_after(self.place(self.after(f, inst)).prev as usize, f.block_of(inst), inst)
    }

    fn insert_inst_after(&mut self, prev: usize, block: Block, inst: Inst) -> SlotIndex {
        let Place { number, next, .. } = self.places[prev];
        let step = (self.places[next as usize].number.wrapping_sub(number) / 2) & !3;
        let at = self.insert_place(prev, block);
        self.places[at].number = number + step;
        if step == 0 {
            self.shift_numbers(at);
        }
        self.occupy(at, inst)
    }

    fn occupy(&mut self, at: usize, inst: Inst) -> SlotIndex {
        if self.of_inst.len() <= inst.0 as usize {
            self.of_inst.resize(inst.0 as usize + 1, SlotIndex::MAX);
        }
        self.places[at].inst = inst.into();
        self.of_inst[inst.0 as usize] = self.places[at].key;
        self.places[at].key
    }

    /// Links a new place after `prev`. A run of insertions takes ever smaller shares of the gap that it is
    /// eating into, so a run of n uses up little more than log n bits of it and not n.
    fn insert_place(&mut self, prev: usize, block: Block) -> usize {
        let next = self.places[prev].next as usize;
        let (low, high) = (self.places[prev], self.places[next]);
        let run = if prev > next { low.run.max(0) + 1 } else { high.run.min(0) - 1 };
        let gap = high.key.0 - low.key.0;
        let share = if run.abs() <= 2 { 1 } else { run.unsigned_abs().ilog2() + 2 };
        let step = ((gap >> share) & !3).max(4).min(gap);
        let key = SlotIndex(if prev > next { low.key.0 + step } else { high.key.0 - step });
        self.smallest_gap = self.smallest_gap.min(step).min(gap - step);
        let at = self.places.len() as u32;
        self.places.push(Place { key, number: 0, prev: prev as u32, next: next as u32, inst: None.into(), block, run });
        (self.places[prev].next, self.places[next].prev) = (at, at);
        self.inserted.insert(key, at);
        at as usize
    }

    /// Numbers the places from `at` on at half the stride, until that catches up with their old numbers.
    fn shift_numbers(&mut self, mut at: usize) {
        let mut number = self.places[self.places[at].prev as usize].number;
        if !self.is_packed {
            self.places[at].number = number;
            return;
        }
        loop {
            number += Self::STRIDE / 2;
            self.places[at].number = number;
            let next = self.places[at].next as usize;
            if next == at || self.places[next].number > number {
                return;
            }
            at = next;
        }
    }

    /// Takes the index from an instruction or a whole bundle. Its place stays.
    pub fn remove(&mut self, inst: Inst) {
        self.vacate(inst);
    }

    fn vacate(&mut self, inst: Inst) -> Option<usize> {
        let at = self.position(self.get(inst)?);
        self.places[at].inst = None.into();
        self.of_inst[inst.0 as usize] = SlotIndex::MAX;
        Some(at)
    }

    /// Takes the index from one instruction that is about to be erased. The head of a bundle hands it on.
    pub fn remove_member(&mut self, f: &Function, inst: Inst) {
        match f.next_inst(inst).filter(|next| f.inst(*next).is_inside_bundle()) {
            Some(next) => drop(self.replace(inst, next)),
            None => self.remove(inst),
        }
    }

    /// Gives the index of `old`, if it has one, to `new`.
    pub fn replace(&mut self, old: Inst, new: Inst) -> Option<SlotIndex> {
        self.vacate(old).map(|at| self.occupy(at, new))
    }

    /// Adds a block that is empty, or holds what was the tail of the block before it.
    pub fn insert_block(&mut self, f: &Function, block: Block) {
        let Some(before) = f.prev_block(block) else { return };
        let end = self.block_end(before);
        let first = f.insts(block).find_map(|inst| self.get(inst)).unwrap_or(end);
        let start = self.insert_place(self.place(first).prev as usize, block);
        self.shift_numbers(start);
        self.of_block.resize(f.num_block_ids(), Default::default());
        self.of_block[before.0 as usize].1 = self.places[start].key;
        self.of_block[block.0 as usize] = (self.places[start].key, end);
        let mut at = start;
        while self.places[at].key < end {
            self.places[at].block = block;
            at = self.places[at].next as usize;
        }
    }

    /// Brings the indexes up to date after the instructions between two places of a block were changed.
    pub fn repair(&mut self, f: &Function, from: At, to: At) {
        let block = f.block_at(from);
        let earlier = f.bundles_between(f.start(block), from).rev().find_map(|inst| self.get(inst));
        let start = self.next_index(earlier.unwrap_or(self.block_start(block)));
        let mut listed: Vec<Inst> = self.insts_between(start, self.at_or_after(f, to)).map(|(_, inst)| inst).collect();
        // Going backwards, an instruction keeps its index if it is still in order.
        for inst in f.bundles_between(from, to).rev() {
            if self.get(inst).is_some() {
                while let Some(stale) = listed.pop().filter(|other| *other != inst) {
                    self.remove(stale);
                }
            }
        }
        listed.into_iter().for_each(|stale| self.remove(stale));
        for inst in f.bundles_between(from, to).rev() {
            if needs_index(f, inst) && self.get(inst).is_none() {
                self.insert(f, inst);
            }
        }
    }

    /// Numbers all places [`SlotIndexes::STRIDE`] apart again, and keeps numbers exact from now on.
    /// No index changes.
    pub fn pack(&mut self) {
        self.is_packed = true;
        let mut at = 0;
        for count in 0..self.places.len() as u32 {
            self.places[at].number = count.wrapping_mul(Self::STRIDE);
            at = self.places[at].next as usize;
        }
    }

    /// Whether some gap is so small that [`SlotIndexes::spread`] is due.
    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.smallest_gap < COMFORTABLE_GAP
    }

    /// Whether the very next insertion might find no room.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.smallest_gap < 8
    }

    /// Fails if an insertion found no room.
    #[inline]
    pub fn check_room(&self) -> crate::PassResult {
        if self.has_overflowed() {
            return Err(crate::PassError::new("too many instructions were inserted at one place"));
        }
        Ok(())
    }

    /// Whether an insertion found no room, so that two places compare as equal.
    pub fn has_overflowed(&self) -> bool {
        self.smallest_gap == 0
    }

    /// Whether so many places were inserted that spreading pays, since looking one up takes a hash.
    pub fn is_mostly_inserted(&self) -> bool {
        self.inserted.len() > self.places.len() / 8
    }

    /// Gives every place a new key, evenly spread. No number changes. Every index that is held
    /// elsewhere must be put through the result.
    #[must_use]
    pub fn spread(&mut self) -> Relabel {
        let order: Vec<usize> = self.walk(0).collect();
        let shift = std::mem::replace(&mut self.shift, shift_for(order.len()));
        let mut keys = vec![SlotIndex::ZERO; order.len()];
        let old = std::mem::replace(&mut self.places, Vec::with_capacity(order.len()));
        self.last = 0;
        for at in order {
            keys[at] = self.append(None, old[at].block);
            self.places[self.last as usize].number = old[at].number;
            if let Some(inst) = old[at].inst.expand() {
                self.occupy(self.last as usize, inst);
            }
        }
        self.places[self.last as usize].next = self.last;
        if !self.has_overflowed() {
            self.smallest_gap = u64::MAX;
        }
        let relabel = Relabel { shift, inserted: std::mem::take(&mut self.inserted), keys };
        for (start, end) in &mut self.of_block {
            relabel.apply(start);
            relabel.apply(end);
        }
        relabel
    }
}
