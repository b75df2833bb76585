//! Finds the lanes of each value that are written and that are read, looking through copies.

use std::ops::Range;

use mird_mir::{Function, InstRef, OperandRef, VReg};
use mird_target::{LaneMask, RegClass, SubReg};
use rustc_hash::FxHashMap;

use super::transfer::{Placement, copy_result};

const NO_EDGE: u32 = u32::MAX;

/// What is known of one value.
#[derive(Clone)]
pub struct Value {
    /// Every lane of its class.
    pub all: LaneMask,
    /// The lanes that hold something.
    pub defined: LaneMask,
    /// The lanes that something other than a copy reads in the end.
    pub used: LaneMask,
    defs: u8,
    /// Its only definition is copy-like.
    pub is_copy: bool,
    /// Its only definition is marked dead.
    is_dead: bool,
    is_pending: bool,
    /// The edges into it.
    inputs: Range<u32>,
    /// The last edge out of it.
    last_reader: u32,
}

/// An input of a copy-like instruction that writes a virtual register.
pub struct Edge {
    pub at: OperandRef,
    /// `None` for a physical register.
    source: Option<VReg>,
    part: SubReg,
    pub result: VReg,
    class: RegClass,
    placement: Placement,
    /// The two are of unrelated classes, so the input counts as read in full.
    pub crosses_classes: bool,
    /// The edge before this one out of the same source.
    earlier_reader: u32,
}

/// The values of a function and the copies between them.
pub struct Flow {
    /// By register number.
    pub values: Vec<Value>,
    pub edges: Vec<Edge>,
}

impl Edge {
    /// The lanes of the input that are needed for the used lanes of the result.
    pub fn needed(&self, result: &Value) -> LaneMask {
        self.placement.backward(result.used, self.class)
    }
}

impl Flow {
    /// Solves both directions to their least fixed point.
    pub fn solve(f: &Function) -> Flow {
        let none = LaneMask::NONE;
        let value = |reg| Value {
            all: f.lanes(reg),
            defined: none,
            used: none,
            defs: 0,
            is_copy: false,
            is_dead: false,
            is_pending: false,
            inputs: 0..0,
            last_reader: NO_EDGE,
        };
        let mut flow = Flow { values: f.vregs().map(value).collect(), edges: Vec::new() };
        let mut crossings = FxHashMap::default();
        for inst in f.all_insts().map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug()) {
            match copy_result(inst) {
                Some(result) => flow.add_copy(inst, result, &mut crossings),
                None => flow.add_plain(inst),
            }
        }
        for value in flow.values.iter_mut().filter(|value| value.defs != 1) {
            (value.defined, value.is_copy) = (LaneMask::ALL, false);
        }
        // Sources mostly come before their copies, so each direction first takes the edges in its own order.
        flow.settle(flow.edges.iter().map(|edge| edge.result).collect(), Flow::spread_used);
        flow.settle(flow.edges.iter().rev().filter_map(|edge| edge.source).collect(), Flow::spread_defined);
        flow
    }

    fn value(&mut self, reg: VReg) -> &mut Value {
        &mut self.values[reg.0 as usize]
    }

    fn add_plain(&mut self, inst: InstRef) {
        for (_, operand) in inst.regs() {
            let Some(value) = operand.virt().map(|reg| self.value(reg)) else { continue };
            if operand.is_def() {
                value.defs = value.defs.saturating_add(1);
                value.defined = if operand.is_dead() || inst.is_implicit_def() { LaneMask::NONE } else { value.all };
            } else if operand.reads() && !inst.is_kill() {
                value.used |= operand.sub.lanes() & value.all;
            }
        }
    }

    fn add_copy(&mut self, inst: InstRef, result: VReg, crossings: &mut FxHashMap<Crossing, bool>) {
        let (f, first) = (inst.function, self.edges.len() as u32);
        let (class, mut given) = (f.class(result), LaneMask::NONE);
        for (at, input) in inst.uses().filter(|(_, input)| input.reads() && !input.reg.is_none()) {
            let (source, part, placement) = (input.virt(), input.sub, Placement::of(inst, at.index));
            let crosses_classes = source.map(|source| f.class(source)).is_some_and(|from| {
                let crosses = || placement.crosses_classes(part, from, class);
                from != class && *crossings.entry((placement, part, from, class)).or_insert_with(crosses)
            });
            let (number, mut earlier_reader) = (self.edges.len() as u32, NO_EDGE);
            if let Some(value) = source.map(|source| self.value(source)) {
                earlier_reader = std::mem::replace(&mut value.last_reader, number);
                value.used |= if crosses_classes { part.lanes() & value.all } else { LaneMask::NONE };
            }
            if source.is_none() || crosses_classes {
                given |= placement.forward(LaneMask::ALL);
            }
            self.edges.push(Edge { at, source, part, result, class, placement, crosses_classes, earlier_reader });
        }
        let inputs = first..self.edges.len() as u32;
        for (_, def) in inst.defs() {
            let Some(value) = def.virt().map(|reg| self.value(reg)) else { continue };
            value.defs = value.defs.saturating_add(1);
            (value.is_copy, value.is_dead, value.inputs) = (true, def.is_dead(), inputs.clone());
            value.defined = if def.is_dead() { LaneMask::NONE } else { given & value.all };
        }
    }

    /// Takes registers from the end of `pending`, and again each one whose lanes `spread` adds to.
    fn settle(&mut self, mut pending: Vec<VReg>, spread: impl Fn(&mut Flow, VReg, &mut Vec<VReg>)) {
        pending.retain(|reg| !std::mem::replace(&mut self.value(*reg).is_pending, true));
        while let Some(reg) = pending.pop() {
            self.value(reg).is_pending = false;
            spread(self, reg, &mut pending);
        }
    }

    fn spread_used(&mut self, reg: VReg, pending: &mut Vec<VReg>) {
        let result = self.value(reg).clone();
        for edge in
            self.edges[result.inputs.start as usize..result.inputs.end as usize].iter().filter(|_| result.is_copy)
        {
            let Some(source) = edge.source else { continue };
            let value = &mut self.values[source.0 as usize];
            let needed = edge.part.compose_lanes(edge.needed(&result)) & value.all;
            if !value.used.contains(needed) {
                value.used |= needed;
                pending.extend((value.is_copy && !std::mem::replace(&mut value.is_pending, true)).then_some(source));
            }
        }
    }

    fn spread_defined(&mut self, reg: VReg, pending: &mut Vec<VReg>) {
        let Value { defined, all, last_reader: mut next, .. } = *self.value(reg);
        while let Some(edge) = self.edges.get(next as usize) {
            next = edge.earlier_reader;
            let value = &mut self.values[edge.result.0 as usize];
            let given = edge.placement.forward(edge.part.reverse_compose_lanes(defined & all)) & value.all;
            if value.is_copy && !value.is_dead && !value.defined.contains(given) {
                value.defined |= given;
                pending.extend((!std::mem::replace(&mut value.is_pending, true)).then_some(edge.result));
            }
        }
    }
}

/// What decides whether a copy crosses classes: the placement and part of its input, and the two classes.
type Crossing = (Placement, SubReg, RegClass, RegClass);
