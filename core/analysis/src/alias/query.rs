//! Compares two IR pointers: by their objects, then through offsets, phis and selects.

use std::sync::Arc;

use mird_ir::{Attr, BlockId, Constant, Flags, Inst, Opcode, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Values;
use super::distance::Pair;
use super::escape::Escapes;
use super::integers::{BitsMemo, Integers};
use super::linear::Address;

/// How many pointers deep one question may go.
const MAX_DEPTH: usize = 96;
/// A block from which this many are reachable is assumed to be in a cycle.
const MAX_CYCLE_SEARCH: usize = 32;

/// The bytes around a pointer that an access may touch.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub(super) enum Size {
    Bytes(u64),
    /// Any in the same object.
    Anywhere,
}

impl Size {
    fn bytes(self) -> Option<i128> {
        if let Size::Bytes(bytes) = self { Some(bytes.into()) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub(super) struct Location {
    pub pointer: Value,
    pub size: Size,
}

impl Location {
    fn around(pointer: Value) -> Location {
        Location { pointer, size: Size::Anywhere }
    }

    fn at(self, pointer: Value) -> Location {
        Location { pointer, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Verdict {
    Apart,
    /// They start at the same address.
    Same,
    Overlapping,
    Unknown,
}

impl Verdict {
    fn either(self, other: Verdict) -> Verdict {
        match (self, other) {
            _ if self == other => self,
            (Verdict::Same | Verdict::Overlapping, Verdict::Same | Verdict::Overlapping) => Verdict::Overlapping,
            _ => Verdict::Unknown,
        }
    }
}

/// What is known of one pointer by itself.
struct Facts {
    /// The pointer without its casts.
    pointer: Value,
    opcode: Option<Opcode>,
    is_undefined: bool,
    dereferenceable: u64,
    object: Value,
    is_identified: bool,
    /// The bytes of the object, with any padding, if its definition is certain.
    object_size: Option<u64>,
    address: Address,
}

impl Facts {
    fn of(values: Values, pointer: Value) -> Facts {
        let pointer = values.strip_casts(pointer);
        let object = values.underlying_object(pointer);
        let module = values.module;
        let is_null = values.constant(object) == Some(&Constant::Null)
            && values.ty(object) == mird_ir::TypeId::PTR
            && !values.function.attributes.has(Attr::NullPointerIsValid);
        let is_certain = match module.as_global(object).map(|global| module.global(global)) {
            Some(global) => !global.is_declaration() && !global.linkage.is_interposable(),
            None => values.is_identified(object),
        };
        let padded = |(size, align): (u64, Option<u64>)| size.checked_next_multiple_of(align.unwrap_or(1));
        Facts {
            pointer,
            opcode: values.opcode(pointer),
            is_undefined: is_null || matches!(values.constant(pointer), Some(Constant::Undef | Constant::Poison)),
            dereferenceable: values.dereferenceable_bytes(pointer),
            object,
            is_identified: values.is_identified(object),
            object_size: values.allocation(object).filter(|_| is_certain).and_then(padded),
            address: Address::of(values, pointer),
        }
    }
}

/// What questions about one function have in common.
#[derive(Default)]
pub(super) struct Memo {
    facts: FxHashMap<Value, Arc<Facts>>,
    bits: BitsMemo,
    escapes: Escapes,
    in_cycle: FxHashMap<BlockId, bool>,
    /// Verdicts on pairs with a phi or a select, which are the costly ones and the only ones that recur.
    verdicts: FxHashMap<Key, Entry>,
}

/// Two locations, and whether they may be from different iterations of a loop.
type Key = (Location, Location, bool);

#[derive(Clone, Copy)]
enum Entry {
    /// Being worked out, and meanwhile assumed apart.
    Open {
        was_assumed: bool,
    },
    Settled(Verdict),
}

pub(super) struct Query<'a, 'm> {
    values: Values<'a>,
    memo: &'m mut Memo,
    /// The two pointers may have been computed in different iterations of a loop.
    crosses_iterations: bool,
    depth: usize,
    /// The pairs found apart while another was open, which may rest on its assumption.
    provisional: Vec<Key>,
}

impl<'a, 'm> Query<'a, 'm> {
    pub fn run(values: Values<'a>, memo: &'m mut Memo, a: Location, b: Location) -> Verdict {
        Query { values, memo, crosses_iterations: false, depth: 0, provisional: Vec::new() }.compare(a, b)
    }

    fn facts(&mut self, pointer: Value) -> Arc<Facts> {
        self.memo.facts.entry(pointer).or_insert_with(|| Arc::new(Facts::of(self.values, pointer))).clone()
    }

    /// Whether a value is the same wherever the two pointers use it.
    fn is_fixed(&mut self, value: Value) -> bool {
        let Some(inst) = self.values.inst(value).filter(|_| self.crosses_iterations) else { return true };
        !*self.memo.in_cycle.entry(inst.block).or_insert_with(|| may_be_in_cycle(self.values, inst.block))
    }

    fn compare(&mut self, a: Location, b: Location) -> Verdict {
        let (left, right) = (self.facts(a.pointer), self.facts(b.pointer));
        let (mut a, mut b) = (a.at(left.pointer), b.at(right.pointer));
        if a.size == Size::Bytes(0) || b.size == Size::Bytes(0) || left.is_undefined || right.is_undefined {
            return Verdict::Apart;
        }
        if a.pointer == b.pointer && self.is_fixed(a.pointer) {
            return Verdict::Same;
        }
        if self.misses_object(&left, a.size, &right) || self.misses_object(&right, b.size, &left) {
            return Verdict::Apart;
        }
        if a.size == Size::Anywhere || b.size == Size::Anywhere {
            (a.size, b.size) = (Size::Anywhere, Size::Anywhere);
        }
        if self.depth >= MAX_DEPTH {
            return Verdict::Unknown;
        }
        self.depth += 1;
        let is_choice = |facts: &Facts| matches!(facts.opcode, Some(Opcode::Phi | Opcode::Select));
        let verdict = if is_choice(&left) || is_choice(&right) {
            self.by_induction(a, b, |query| query.look_inside(a, &left, b, &right))
        } else {
            self.look_inside(a, &left, b, &right)
        };
        self.depth -= 1;
        verdict
    }

    /// Whether an access through `pointer` cannot be to the object of `other`.
    fn misses_object(&mut self, pointer: &Facts, size: Size, other: &Facts) -> bool {
        let values = self.values;
        let extent = size.bytes().unwrap_or(0).max(pointer.dereferenceable.into());
        if other.object_size.is_some_and(|bytes| i128::from(bytes) < extent) {
            return true;
        }
        let is_argument = || {
            let whole = values.inst(pointer.object).filter(|inst| inst.opcode == Opcode::ExtractValue);
            values.argument(whole.map_or(pointer.object, |inst| values.body.operands(inst)[0])).is_some()
        };
        pointer.object != other.object
            && other.is_identified
            && (pointer.is_identified
                || (is_argument() && values.is_function_local(other.object))
                || self.memo.escapes.keeps_apart(values, pointer.object, other.object))
    }

    /// Runs `decide` assuming that the pair is apart wherever it comes up again, as it does round a loop.
    fn by_induction(&mut self, a: Location, b: Location, decide: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        let key = (a.min(b), a.max(b), self.crosses_iterations);
        match self.memo.verdicts.get_mut(&key) {
            Some(Entry::Settled(verdict)) => return *verdict,
            Some(Entry::Open { was_assumed }) => {
                *was_assumed = true;
                return Verdict::Apart;
            }
            None => self.memo.verdicts.insert(key, Entry::Open { was_assumed: false }),
        };
        let first = self.provisional.len();
        let mut verdict = decide(self);
        if verdict != Verdict::Apart && matches!(self.memo.verdicts[&key], Entry::Open { was_assumed: true }) {
            verdict = Verdict::Unknown;
            for dependent in self.provisional.drain(first..) {
                self.memo.verdicts.remove(&dependent);
            }
        }
        if verdict != Verdict::Unknown {
            self.provisional.push(key);
        }
        self.memo.verdicts.insert(key, Entry::Settled(verdict));
        verdict
    }

    fn look_inside(&mut self, a: Location, left: &Facts, b: Location, right: &Facts) -> Verdict {
        for opcode in [Opcode::GetElementPtr, Opcode::Phi, Opcode::Select] {
            let ((a, left), (b, right)) = match () {
                () if left.opcode == Some(opcode) => ((a, left), (b, right)),
                () if right.opcode == Some(opcode) => ((b, right), (a, left)),
                () => continue,
            };
            let verdict = match self.values.inst(a.pointer) {
                Some(phi) if opcode == Opcode::Phi => self.through_phi(phi, a, b),
                Some(select) if opcode == Opcode::Select => self.through_select(select, a, b),
                _ => self.through_offsets(a, left, b, right),
            };
            if verdict != Verdict::Unknown {
                return verdict;
            }
        }
        Verdict::Unknown
    }

    fn through_offsets(&mut self, a: Location, left: &Facts, b: Location, right: &Facts) -> Verdict {
        let (Some(a_bytes), Some(b_bytes), true) =
            (a.size.bytes(), b.size.bytes(), left.address.width == right.address.width)
        else {
            let can_tell = a.size != Size::Anywhere || right.opcode == Some(Opcode::GetElementPtr);
            let is_apart = can_tell
                && self.compare(Location::around(left.object), Location::around(right.object)) == Verdict::Apart;
            return if is_apart { Verdict::Apart } else { Verdict::Unknown };
        };
        if left.address.base == a.pointer && right.address.base == b.pointer {
            return Verdict::Unknown;
        }
        let mut sides = [(a, a_bytes, &left.address), (b, b_bytes, &right.address)];
        if left.address.terms.len() < right.address.terms.len() {
            sides.reverse();
        }
        let [(a, upper, minuend), (b, lower, subtrahend)] = sides;
        let mut distance = minuend.clone();
        distance.subtract(subtrahend, |value| self.is_fixed(value));
        if distance.terms.is_empty() {
            // Nothing lies before the start of an object, so an access there is to another one.
            let starts_object =
                |base| self.values.opcode(base) == Some(Opcode::Alloca) || self.values.module.as_global(base).is_some();
            if (minuend.flags.contains(Flags::IN_BOUNDS) && distance.offset >= lower && starts_object(subtrahend.base))
                || (subtrahend.flags.contains(Flags::IN_BOUNDS)
                    && distance.offset <= -upper
                    && starts_object(minuend.base))
            {
                return Verdict::Apart;
            }
            if distance.offset == 0 {
                return self.compare(a.at(minuend.base), b.at(subtrahend.base));
            }
        }
        match self.compare(Location::around(minuend.base), Location::around(subtrahend.base)) {
            Verdict::Same => self.by_distance(Pair { distance: &distance, upper, lower }),
            verdict => verdict,
        }
    }

    fn by_distance(&mut self, pair: Pair) -> Verdict {
        let Address { offset, flags, .. } = *pair.distance;
        if pair.distance.terms.is_empty() {
            return if offset >= pair.lower || -offset >= pair.upper { Verdict::Apart } else { Verdict::Overlapping };
        }
        let only_grows = flags.contains(Flags::NUW) && !(0..pair.lower).contains(&offset);
        let mut integers = Integers { values: self.values, memo: &mut self.memo.bits };
        if only_grows || pair.is_apart(&mut integers, !self.crosses_iterations) {
            Verdict::Apart
        } else {
            Verdict::Unknown
        }
    }

    /// What holds for every one of `pairs`.
    fn compare_all(&mut self, pairs: impl IntoIterator<Item = (Location, Location)>) -> Verdict {
        let mut all = None;
        for (a, b) in pairs {
            let verdict = self.compare(a, b);
            all = Some(all.map_or(verdict, |all: Verdict| all.either(verdict)));
            if all == Some(Verdict::Unknown) {
                break;
            }
        }
        all.unwrap_or(Verdict::Unknown)
    }

    fn through_select(&mut self, select: &Inst, a: Location, b: Location) -> Verdict {
        let values = self.values;
        let &[condition, yes, no] = values.body.operands(select) else { return Verdict::Unknown };
        let other = values.inst(b.pointer).filter(|inst| inst.opcode == Opcode::Select);
        let others = match other.map(|inst| values.body.operands(inst)) {
            Some(&[same, yes, no]) if same == condition && self.is_fixed(condition) => (b.at(yes), b.at(no)),
            _ => (b, b),
        };
        self.compare_all([(a.at(yes), others.0), (a.at(no), others.1)])
    }

    fn through_phi(&mut self, phi: &Inst, a: Location, b: Location) -> Verdict {
        let values = self.values;
        let is_twin =
            |other: &&Inst| other.opcode == Opcode::Phi && other.block == phi.block && !self.crosses_iterations;
        if let Some(twin) = values.inst(b.pointer).filter(is_twin) {
            return self.compare_all(values.incoming(phi).map(|(value, edge)| {
                let other = values.incoming(twin).find(|&(_, block)| block == edge);
                (a.at(value), other.map_or(b, |(other, _)| b.at(other)))
            }));
        }
        let mut sources = SmallVec::<[Value; 4]>::new();
        let mut advances = false;
        for (value, _) in values.incoming(phi).filter(|&(value, _)| value != a.pointer) {
            if values.underlying_object(value) == a.pointer {
                advances = true;
            } else if !sources.contains(&value) {
                sources.push(value);
            }
        }
        if sources.len() > 1 && sources.iter().any(|&source| values.opcode(source) == Some(Opcode::Phi)) {
            return Verdict::Unknown;
        }
        let size = if advances { Size::Anywhere } else { a.size };
        let crossed = std::mem::replace(&mut self.crosses_iterations, true);
        let verdict = self.compare_all(sources.into_iter().map(|pointer| (Location { pointer, size }, b)));
        self.crosses_iterations = crossed;
        if advances && verdict != Verdict::Apart { Verdict::Unknown } else { verdict }
    }
}

fn may_be_in_cycle(values: Values, block: BlockId) -> bool {
    let mut seen = Vec::new();
    let mut pending: Vec<_> = values.body.successors(block).collect();
    while let Some(next) = pending.pop().filter(|_| block != BlockId(0)) {
        if !seen.contains(&next) {
            seen.push(next);
            if next == block || seen.len() == MAX_CYCLE_SEARCH {
                return true;
            }
            pending.extend(values.body.successors(next));
        }
    }
    false
}
