//! Where one variable's value is, from one slot index to the next.

use mird_mir::{Expression, ExpressionId, FrameIndex, Operand, Pools, RegOperand, VReg, dwarf};
use smallvec::{SmallVec, smallvec};

use crate::{LiveInterval, SlotIndex};

/// A value with more locations than this is given up, as in llc.
const MAX_LOCATIONS: usize = 63;

/// One input of a variable's expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Location {
    Unknown,
    /// A register, without flags, or a constant.
    At(Operand),
    /// A spill slot, from a byte offset on.
    Spilled(FrameIndex, u32),
}

impl Location {
    /// The location that a debug value's operand names.
    pub fn of(operand: &Operand) -> Location {
        match operand.as_reg() {
            Some(reg) if reg.reg.is_none() => Location::Unknown,
            Some(reg) => Location::At(RegOperand::read(reg.reg).with_sub(reg.sub).into()),
            None => Location::At(*operand),
        }
    }

    /// The register, if it is one.
    pub fn reg(self) -> Option<RegOperand> {
        if let Location::At(operand) = self { operand.as_reg() } else { None }
    }

    /// The virtual register, if it is one.
    pub fn virt(self) -> Option<VReg> {
        self.reg()?.virt()
    }
}

/// How to compute a variable.
#[derive(Clone, PartialEq, Eq)]
pub struct Value {
    /// With no repeats.
    pub locations: SmallVec<[Location; 1]>,
    pub expression: ExpressionId,
    /// The location holds the variable's address.
    pub is_indirect: bool,
    /// It is written as a `DBG_VALUE_LIST`.
    pub is_list: bool,
}

impl Value {
    /// Whether the variable cannot be computed.
    pub fn is_unknown(&self) -> bool {
        self.locations.is_empty() || self.locations.contains(&Location::Unknown)
    }

    /// The same value from other locations. Those that repeat are merged.
    pub fn map(&self, pools: &mut Pools, mut change: impl FnMut(Location) -> Location) -> Value {
        let mut value = Value { locations: SmallVec::new(), ..*self };
        for location in self.locations.iter().map(|location| change(*location)) {
            let Some(kept) = value.locations.iter().position(|other| *other == location) else {
                value.locations.push(location);
                continue;
            };
            let merged = merge_argument(pools.expression(value.expression), value.locations.len() as u64, kept as u64);
            value.expression = pools.add_expression(merged);
        }
        if value.locations.len() > MAX_LOCATIONS {
            let fragment =
                pools.expression(self.expression).fragment().map(|(offset, size)| [dwarf::FRAGMENT, offset, size]);
            let words = [dwarf::ARG, 0].into_iter().chain(fragment.into_iter().flatten());
            (value.locations, value.expression) =
                (smallvec![Location::Unknown], pools.add_expression(Expression(words.collect())));
        }
        value
    }
}

/// An expression that reads its argument `kept` in place of `gone`, and numbers the later ones down.
fn merge_argument(expression: &Expression, gone: u64, kept: u64) -> Expression {
    let mut merged = Expression::default();
    for (code, arguments) in expression.operations() {
        merged.0.push(code);
        merged.0.extend(arguments.iter().map(|&word| match code {
            dwarf::ARG if word == gone => kept,
            dwarf::ARG if word > gone => word - 1,
            _ => word,
        }));
    }
    merged
}

/// A stretch over which a variable has one value.
#[derive(Clone)]
pub struct Span {
    pub start: SlotIndex,
    pub end: SlotIndex,
    pub value: Value,
}

/// The values of a variable.
#[derive(Clone, Default)]
pub struct Track {
    /// In order and disjoint. Two that touch have different values.
    pub spans: Vec<Span>,
}

impl Track {
    /// The position of the first span that ends after `index`.
    pub fn find(&self, index: SlotIndex) -> usize {
        self.spans.partition_point(|span| span.end <= index)
    }

    /// Adds a span where there is none.
    pub fn insert(&mut self, start: SlotIndex, end: SlotIndex, value: Value) {
        let position = self.find(start);
        self.spans.insert(position, Span { start, end, value });
        for later in [position + 1, position] {
            if let Some([left, right]) = self.spans.get_mut(later.wrapping_sub(1)..=later)
                && absorb(left, right)
            {
                self.spans.remove(later);
            }
        }
    }

    /// Joins the spans that touch and have come to have one value.
    fn coalesce(&mut self) {
        self.spans.dedup_by(|right, left| absorb(left, right));
    }

    /// Makes the values that name `old` name the register of `part` wherever that is live. Returns whether any did.
    pub fn hand_over(&mut self, pools: &mut Pools, old: VReg, part: &LiveInterval) -> bool {
        let overlap = |span: &Span| {
            let names_old = span.value.locations.iter().any(|location| location.virt() == Some(old));
            let (later, end) = (if names_old { &part.segments[part.find(span.start)..] } else { &[] }, span.end);
            later.iter().take_while(move |segment| segment.start < end)
        };
        if self.spans.iter().all(|span| overlap(span).next().is_none()) {
            return false;
        }
        let rename = |location: Location| match location.reg().filter(|reg| reg.reg == old) {
            Some(reg) => Location::At(RegOperand::read(part.reg).with_sub(reg.sub).into()),
            None => location,
        };
        for mut span in std::mem::take(&mut self.spans) {
            for segment in overlap(&span) {
                let (start, end) = (segment.start.max(span.start), segment.end.min(span.end));
                self.spans.push(Span { end: start, ..span.clone() });
                self.spans.push(Span { start, end, value: span.value.map(pools, rename) });
                span.start = end;
            }
            self.spans.push(span);
        }
        self.spans.retain(|span| span.start < span.end);
        self.coalesce();
        true
    }
}

fn absorb(left: &mut Span, right: &Span) -> bool {
    let joins = left.end == right.start && left.value == right.value;
    if joins {
        left.end = right.end;
    }
    joins
}
