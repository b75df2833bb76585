//! Which piece of a split holds the value at each point.

use mird_analysis::SlotIndex;

/// One of the registers that replace the split one, by the order in which they were opened.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Piece(pub usize);

impl Piece {
    /// The piece that holds the value wherever no other does.
    pub const REST: Piece = Piece(0);
}

#[derive(Clone, Copy)]
pub struct Zone {
    pub start: SlotIndex,
    pub end: SlotIndex,
    pub piece: Piece,
}

/// The zones of all pieces but the rest, in order. Two that touch belong to different pieces.
#[derive(Default)]
pub struct Zones(Vec<Zone>);

impl Zones {
    fn find(&self, index: SlotIndex) -> usize {
        self.0.partition_point(|zone| zone.end <= index)
    }

    /// Gives a piece the stretch from `start` up to `end`.
    pub fn add(&mut self, piece: Piece, start: SlotIndex, end: SlotIndex) {
        if start >= end {
            return;
        }
        let at = self.find(start);
        let before = at.checked_sub(1).filter(|&before| self.0[before].end == start && self.0[before].piece == piece);
        let after = Some(at).filter(|&at| self.0.get(at).is_some_and(|zone| zone.start == end && zone.piece == piece));
        let (start, end) = (before.map_or(start, |at| self.0[at].start), after.map_or(end, |at| self.0[at].end));
        self.0.splice(before.unwrap_or(at)..at + usize::from(after.is_some()), [Zone { start, end, piece }]);
    }

    /// The piece at `index`, and up to where it stays the same.
    pub fn lookup(&self, index: SlotIndex) -> (Piece, SlotIndex) {
        match self.0.get(self.find(index)) {
            Some(zone) if zone.start <= index => (zone.piece, zone.end),
            next => (Piece::REST, next.map_or(SlotIndex::MAX, |zone| zone.start)),
        }
    }

    pub fn piece_at(&self, index: SlotIndex) -> Piece {
        self.lookup(index).0
    }

    /// The zone that ends at `index`.
    pub fn ending_at(&mut self, index: SlotIndex) -> Option<&mut Zone> {
        let at = self.find(index.just_before());
        self.0.get_mut(at).filter(|zone| zone.end == index)
    }
}
