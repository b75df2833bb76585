//! What one lane knows of registers and scratch memory, dword by dword.

use std::collections::BTreeMap;

use mird_mir::Inst;
use mird_target::{PhysReg, RegFile, reg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::logic::Bit;

/// What a number is counted from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Base {
    Zero,
    /// What a register held on entry.
    Entry(PhysReg),
    /// The incoming stack pointer, rounded up to a multiple of this.
    Aligned(i32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number {
    pub base: Base,
    pub offset: i32,
}

impl Number {
    pub fn constant(offset: i32) -> Number {
        Number { base: Base::Zero, offset }
    }

    pub fn as_constant(self) -> Option<i32> {
        (self.base == Base::Zero).then_some(self.offset)
    }

    pub fn plus(self, offset: i32) -> Number {
        Number { offset: self.offset.wrapping_add(offset), ..self }
    }

    pub fn sum(self, other: Number) -> Option<Number> {
        other.as_constant().map(|offset| self.plus(offset)).or_else(|| Some(other.plus(self.as_constant()?)))
    }
}

/// The content of a dword.
#[derive(Clone, Copy, Default)]
pub struct Value {
    pub number: Option<Number>,
    /// The probe's bit, if this is part of a mask.
    pub bit: Bit,
    /// The instruction that made it. It plays no part in the proof.
    pub writer: Option<Inst>,
}

impl Value {
    pub fn entry(reg: PhysReg) -> Value {
        Value { number: Some(Number { base: Base::Entry(reg), offset: 0 }), ..Value::default() }
    }

    pub fn unknown(writer: Inst) -> Value {
        Value { writer: Some(writer), ..Value::default() }
    }

    pub fn is_known(self) -> bool {
        self.number.is_some() || self.bit.is_some()
    }

    /// Keeps what `other` agrees with, and says whether that changed anything.
    pub fn meet(&mut self, other: Value) -> bool {
        let (number, bit) =
            (self.number.filter(|_| self.number == other.number), self.bit.filter(|_| self.bit == other.bit));
        let changed = (number, bit) != (self.number, self.bit);
        if changed {
            *self = Value { number, bit, writer: other.writer.or(self.writer) };
        }
        changed
    }
}

/// A dword of a vector register or of scratch memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Register(PhysReg),
    Memory(Number),
}

#[derive(Clone)]
pub struct State {
    /// The 32-bit registers that have been written. The others hold what they held on entry.
    pub registers: FxHashMap<PhysReg, Value>,
    /// The dwords of scratch memory of which something is known, by address.
    pub memory: BTreeMap<Number, Value>,
    /// Scalars in single lanes.
    pub lanes: BTreeMap<(Home, u32), Value>,
    /// The registers that a call has changed since entry, unless `registers` says more, and that call.
    pub lost: Option<(Box<mird_target::UnitSet>, Inst)>,
}

pub fn is_vector(reg: PhysReg) -> bool {
    matches!(reg.file(), RegFile::Vgpr | RegFile::Agpr)
}

/// The 32-bit registers that share bits with `reg`. A register without halves stands for itself.
pub fn dwords(reg: PhysReg) -> SmallVec<[PhysReg; 8]> {
    let indices = reg.index()..reg.index() + reg.dwords().max(1);
    match (reg.file(), reg.size_in_bits()) {
        (_, 32) => [reg][..].into(),
        (RegFile::Sgpr, _) => indices.map(PhysReg::sgpr).collect(),
        (RegFile::Vgpr, _) => indices.map(PhysReg::vgpr).collect(),
        (RegFile::Agpr, _) => indices.map(PhysReg::agpr).collect(),
        (_, 16) => reg.super_regs().filter(|whole| whole.size_in_bits() == 32).take(1).collect(),
        _ => reg.sub_regs().filter(|part| part.size_in_bits() == 32).collect(),
    }
}

impl State {
    pub fn on_entry(is_active: bool) -> State {
        let exec = [reg::EXEC_LO, reg::EXEC_HI].map(|half| (half, Value { bit: Some(is_active), ..Value::default() }));
        State { registers: exec.into_iter().collect(), memory: BTreeMap::new(), lanes: BTreeMap::new(), lost: None }
    }

    pub fn size(&self) -> usize {
        self.registers.len() + self.memory.len() + self.lanes.len()
    }

    /// Follows a lane that runs this code.
    pub fn assume_active(&mut self) {
        for half in [reg::EXEC_LO, reg::EXEC_HI] {
            self.registers.entry(half).or_default().bit = Some(true);
        }
    }

    pub fn register(&self, reg: PhysReg) -> Value {
        self.registers.get(&reg).copied().unwrap_or_else(|| self.unwritten(reg))
    }

    fn unwritten(&self, reg: PhysReg) -> Value {
        match &self.lost {
            Some((units, call)) if units.overlaps(reg) => Value::unknown(*call),
            _ => Value::entry(reg),
        }
    }

    pub fn get(&self, home: Home) -> Value {
        match home {
            Home::Register(reg) => self.register(reg),
            Home::Memory(address) => self.memory.get(&address).copied().unwrap_or_default(),
        }
    }

    pub fn set(&mut self, home: Home, value: Value) {
        match home {
            Home::Register(reg) => self.registers.insert(reg, value),
            Home::Memory(address) if value.is_known() => self.memory.insert(address, value),
            Home::Memory(address) => self.memory.remove(&address),
        };
    }

    pub fn set_lane(&mut self, home: Home, lane: u32, value: Value) {
        if value.is_known() {
            self.lanes.insert((home, lane), value);
        } else {
            self.lanes.remove(&(home, lane));
        }
    }

    pub fn lanes_of(&self, home: Home) -> impl Iterator<Item = (u32, Value)> {
        self.lanes.range((home, 0)..(home, 64)).map(|((_, lane), value)| (*lane, *value))
    }

    /// Keeps what `other` agrees with, and says whether that changed anything.
    pub fn meet(&mut self, other: &State) -> bool {
        let mut changed = false;
        for reg in other.registers.keys() {
            let unwritten = self.unwritten(*reg);
            self.registers.entry(*reg).or_insert(unwritten);
        }
        self.registers.iter_mut().for_each(|(reg, value)| changed |= value.meet(other.register(*reg)));
        if let Some((theirs, call)) = &other.lost {
            let (ours, _) = self.lost.get_or_insert_with(|| (Box::default(), *call));
            changed |= !theirs.is_subset(ours);
            ours.union_with(theirs);
        }
        changed | meet_maps(&mut self.memory, &other.memory) | meet_maps(&mut self.lanes, &other.lanes)
    }
}

fn meet_maps<K: Ord>(ours: &mut BTreeMap<K, Value>, theirs: &BTreeMap<K, Value>) -> bool {
    let mut changed = false;
    ours.retain(|key, value| {
        changed |= value.meet(theirs.get(key).copied().unwrap_or_default());
        value.is_known()
    });
    changed
}
