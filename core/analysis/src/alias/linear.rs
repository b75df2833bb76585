//! Rewrites a pointer as `base + offset + scale₁ × index₁ + …`.

use mird_ir::{Flags, Opcode, Value};
use smallvec::SmallVec;

use super::bits::{low_bits, signed};
use super::values::{MAX_STEPS, Operation, Step, Values};

/// How many operations of one index are taken apart.
const MAX_INDEX_DEPTH: u32 = 6;

/// An integer after a truncation, then a sign extension, then a zero extension.
#[derive(Clone, Copy, Debug)]
pub(super) struct Index {
    pub value: Value,
    /// The width of `value` itself.
    pub source_width: u32,
    pub truncated: u32,
    pub sign_extended: u32,
    pub zero_extended: u32,
    /// It is not negative once truncated, so the two extensions are the same.
    pub is_non_negative: bool,
}

impl Index {
    pub fn plain(value: Value, source_width: u32) -> Index {
        Index { value, source_width, truncated: 0, sign_extended: 0, zero_extended: 0, is_non_negative: false }
    }

    pub fn width(self) -> u32 {
        self.source_width - self.truncated + self.sign_extended + self.zero_extended
    }

    pub fn has_casts_of(self, other: Index) -> bool {
        let extension_matches =
            self.sign_extended == other.sign_extended || self.is_non_negative || other.is_non_negative;
        (self.source_width, self.truncated, self.width()) == (other.source_width, other.truncated, other.width())
            && extension_matches
    }

    /// A constant after the casts.
    fn cast(self, constant: i128) -> i128 {
        let narrow = self.source_width - self.truncated;
        let extended = signed(constant, narrow);
        if self.zero_extended == 0 { extended } else { extended & i128::from(low_bits(narrow + self.sign_extended)) }
    }

    /// The same number, in terms of the `source` that `value` extends.
    fn before_extension(self, source: Value, source_width: u32, extension: &Operation) -> Index {
        let added = self.source_width - source_width;
        let index = Index { value: source, source_width, truncated: self.truncated.saturating_sub(added), ..self };
        match added.saturating_sub(self.truncated) {
            0 => index,
            added if extension.opcode == Opcode::SExt => Index { sign_extended: self.sign_extended + added, ..index },
            added => Index {
                sign_extended: 0,
                zero_extended: self.zero_extended + self.sign_extended + added,
                is_non_negative: extension.flags.contains(Flags::NNEG),
                ..index
            },
        }
    }
}

/// `scale × index + offset`, with both numbers wrapped to the index's width.
#[derive(Clone, Copy)]
pub(super) struct Linear {
    pub index: Index,
    pub scale: i128,
    pub offset: i128,
    /// Which of `NSW` and `NUW` hold for the whole of it.
    no_wrap: Flags,
}

const NO_WRAP: Flags = Flags::NSW.union(Flags::NUW);

impl Linear {
    pub fn of(values: Values, index: Index) -> Linear {
        Linear::within(values, index, MAX_INDEX_DEPTH)
    }

    fn within(values: Values, index: Index, depth: u32) -> Linear {
        let opaque = Linear { index, scale: 1, offset: 0, no_wrap: NO_WRAP };
        if depth == 0 {
            return opaque;
        }
        if let Some(constant) = values.int(index.value) {
            return Linear { scale: 0, offset: index.cast(constant), ..opaque };
        }
        let Some(operation) = values.inst(index.value).and_then(|_| values.operation(index.value)) else {
            return opaque;
        };
        match (operation.opcode, &*operation.operands) {
            (Opcode::ZExt | Opcode::SExt, &[source]) => {
                let width = values.module.size_in_bits(values.ty(source)) as u32;
                Linear::within(values, index.before_extension(source, width, &operation), depth - 1)
            }
            _ => Linear::with_constant(values, index, &operation, depth).unwrap_or(opaque),
        }
    }

    /// The form of arithmetic with a constant, if the casts can move inside it.
    fn with_constant(values: Values, index: Index, operation: &Operation, depth: u32) -> Option<Linear> {
        let mut no_wrap = match operation.opcode {
            Opcode::Or if operation.flags.contains(Flags::DISJOINT) => NO_WRAP,
            Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Shl => operation.flags & NO_WRAP,
            _ => return None,
        };
        let constant = index.cast(values.int(operation.operands[1])?);
        if (index.zero_extended > 0 && !no_wrap.contains(Flags::NUW))
            || (index.sign_extended > 0 && !no_wrap.contains(Flags::NSW))
        {
            return None;
        }
        if index.truncated > 0 {
            no_wrap = Flags::empty();
        }
        let is_non_negative = index.is_non_negative && operation.opcode == Opcode::Shl && no_wrap.contains(Flags::NSW);
        let inner = Linear::within(values, Index { value: operation.operands[0], is_non_negative, ..index }, depth - 1);
        let (scale, offset, no_wrap) = match operation.opcode {
            Opcode::Mul => return Some(inner.times(constant, no_wrap)),
            Opcode::Shl if !(0..=index.width().into()).contains(&constant) => return None,
            Opcode::Shl => (inner.scale << constant, inner.offset << constant, no_wrap),
            Opcode::Sub => (inner.scale, inner.offset - constant, no_wrap - Flags::NUW),
            _ => (inner.scale, inner.offset + constant, no_wrap),
        };
        Some(inner.replaced(scale, offset, no_wrap))
    }

    fn replaced(self, scale: i128, offset: i128, no_wrap: Flags) -> Linear {
        let width = self.index.width();
        Linear {
            index: self.index,
            scale: signed(scale, width),
            offset: signed(offset, width),
            no_wrap: self.no_wrap & no_wrap,
        }
    }

    fn times(self, factor: i128, mut no_wrap: Flags) -> Linear {
        if factor == 1 {
            return self;
        }
        // A sum that does not overflow may have terms that do.
        no_wrap.set(Flags::NSW, no_wrap.contains(Flags::NSW) && self.offset == 0);
        self.replaced(self.scale.wrapping_mul(factor), self.offset.wrapping_mul(factor), no_wrap)
    }
}

/// `scale × index`, added or subtracted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub index: Index,
    pub scale: i128,
    /// The product does not overflow.
    pub is_exact: bool,
    pub is_subtracted: bool,
}

/// A pointer in terms of its base, or the distance between two pointers.
#[derive(Clone, Debug)]
pub(super) struct Address {
    pub base: Value,
    /// The width of offsets in its address space.
    pub width: u32,
    pub offset: i128,
    pub terms: SmallVec<[Term; 4]>,
    /// Which of `IN_BOUNDS` and `NUW` hold for every step.
    pub flags: Flags,
}

impl Address {
    pub fn of(values: Values, pointer: Value) -> Address {
        let layout = values.module.data_layout();
        let width_of = |pointer| layout.index_bits(values.module.address_space(values.ty(pointer)).unwrap_or(0));
        let mut address = Address {
            base: pointer,
            width: width_of(pointer),
            offset: 0,
            terms: SmallVec::new(),
            flags: Flags::IN_BOUNDS | Flags::NUW,
        };
        for _ in 0..MAX_STEPS {
            let Some(source) = values.derived_from(address.base) else { break };
            match values.operation(address.base) {
                Some(cast) if cast.opcode.is_cast() && width_of(source) != address.width => break,
                Some(step) if step.opcode == Opcode::GetElementPtr && !address.add_indexes(values, &step) => break,
                _ => address.base = source,
            }
        }
        address
    }

    /// False, with nothing added, if an index is wider than 64 bits.
    fn add_indexes(&mut self, values: Values, operation: &Operation) -> bool {
        let width_of = |index| values.module.size_in_bits(values.ty(index));
        if operation.operands[1..].iter().any(|&index| width_of(index) > 64) {
            return false;
        }
        self.flags &= operation.flags;
        let mut no_wrap = operation.flags & Flags::NUW;
        no_wrap.set(Flags::NSW, operation.flags.contains(Flags::NUSW));
        for step in values.steps(operation) {
            let added = match step {
                Step::Field(offset) => offset.into(),
                Step::Element(value, stride) => match values.int(value) {
                    Some(constant) => constant.wrapping_mul(stride.into()),
                    None => self.add_index(values, Index::plain(value, width_of(value) as u32), stride, no_wrap),
                },
            };
            self.offset = signed(self.offset.wrapping_add(added), self.width);
        }
        true
    }

    /// Adds the variable part of `stride × index`, and returns the constant part.
    fn add_index(&mut self, values: Values, index: Index, stride: u64, no_wrap: Flags) -> i128 {
        let index = Index {
            truncated: index.source_width.saturating_sub(self.width),
            sign_extended: self.width.saturating_sub(index.source_width),
            is_non_negative: no_wrap == NO_WRAP,
            ..index
        };
        let Linear { index, scale, offset, no_wrap } = Linear::of(values, index).times(stride.into(), no_wrap);
        self.flags &= no_wrap | Flags::IN_BOUNDS;
        let mut term = Term { index, scale, is_exact: no_wrap.contains(Flags::NSW), is_subtracted: false };
        if let Some(position) =
            self.terms.iter().position(|known| known.index.value == index.value && known.index.has_casts_of(index))
        {
            term.scale = signed(scale + self.terms.remove(position).scale, self.width);
            term.is_exact = false;
        }
        if term.scale != 0 {
            self.terms.push(term);
        }
        offset
    }

    /// Turns this into its distance from `other`. `is_fixed` says whether a value is the same for both.
    pub fn subtract(&mut self, other: &Address, mut is_fixed: impl FnMut(Value) -> bool) {
        let width = self.width;
        let is_below = |a: i128, b: i128| (a as u64 & low_bits(width)) < (b as u64 & low_bits(width));
        let mut borrows = is_below(self.offset, other.offset);
        self.offset = signed(self.offset - other.offset, width);
        for term in &other.terms {
            let is_same = |own: &Term| own.index.value == term.index.value && own.index.has_casts_of(term.index);
            let Some(position) = self.terms.iter().position(is_same).filter(|_| is_fixed(term.index.value)) else {
                self.terms.push(Term { is_subtracted: true, ..*term });
                borrows = true;
                continue;
            };
            let own = self.terms[position];
            let scale = if own.is_subtracted { -own.scale } else { own.scale };
            borrows |= is_below(scale, term.scale);
            match signed(scale - term.scale, width) {
                0 => _ = self.terms.remove(position),
                scale => self.terms[position] = Term { scale, is_exact: false, is_subtracted: false, ..own },
            }
        }
        self.flags.set(Flags::NUW, self.flags.contains(Flags::NUW) && !borrows);
    }
}
