//! Finds where a lane that one write to EXEC disables is enabled again.
//!
//! It follows one lane through the input, with that lane's bit of each mask that may reach EXEC. No idiom is
//! recognised: that a lane has just fallen asleep fixes some bits, such as its bit of the saved mask, and those
//! decide which later write wakes it.

use std::collections::{BTreeMap, BTreeSet};

use mird_mir::{InstRef, Operand};
use mird_target::op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{Cell, Span};
use super::liveness::Liveness;
use super::program::Program;
use crate::logic::{self, Bit, Logic, Table};
use crate::outcome::{Budget, Outcome};

/// Lanes may sleep from the end of node `from` to the start of node `to`.
pub struct Sleep {
    pub from: usize,
    pub to: usize,
    /// Whether the bits show that they wake there, rather than fail to show that they do not.
    pub is_certain: bool,
    /// The nodes that the wave may run meanwhile, in order.
    pub through: Vec<usize>,
    /// The places that those write in all lanes, in order.
    pub overwritten: Vec<Cell>,
}

#[derive(Clone, Copy)]
enum Gate {
    /// The mask that starts at this variable, on entry to the node.
    Input(Cell),
    Constant(Bit),
    Apply(Table, usize, usize),
}

/// What one node does to masks. Gate 0 is EXEC on entry.
struct Circuit {
    gates: Vec<Gate>,
    /// The gate of each mask that the node reads or writes.
    masks: FxHashMap<Cell, usize>,
}

/// The bits that are known, by the first variable of their masks.
type Known = BTreeMap<Cell, bool>;

/// The node at whose end the lane fell asleep, or `None` while it is active.
type Asleep = Option<usize>;

struct Masks<'a, 'f> {
    program: &'a Program<'f>,
    exec: Span,
    /// The masks that may reach EXEC.
    relevant: FxHashSet<Cell>,
}

impl Masks<'_, '_> {
    fn mask(&self, operand: &Operand) -> Option<Cell> {
        let span = self.program.variables.operand(operand.as_reg().filter(|it| !it.is_undef() || it.is_def())?)?;
        (span.len == self.exec.len).then_some(span.first)
    }

    fn find_relevant(&mut self) {
        let f = self.program.variables.f;
        let mut sources: FxHashMap<Cell, Vec<Cell>> = FxHashMap::default();
        for inst in self.program.input_insts.iter().map(|inst| f.inst(*inst)) {
            let to = match Logic::of(inst.opcode()) {
                Some(Logic::SaveExec(_)) => Some(self.exec.first),
                Some(_) => inst.operands().first().and_then(|to| self.mask(to)),
                None => None,
            };
            if let Some(to) = to.filter(|to| !self.program.variables.is_per_lane(*to)) {
                sources
                    .entry(to)
                    .or_default()
                    .extend(inst.operands().iter().skip(1).take(2).filter_map(|it| self.mask(it)));
            }
        }
        let mut stack = vec![self.exec.first];
        while let Some(mask) = stack.pop() {
            if self.relevant.insert(mask) {
                stack.extend(sources.remove(&mask).unwrap_or_default());
            }
        }
    }

    fn circuit(&self, node: usize) -> Circuit {
        let f = self.program.variables.f;
        let mut circuit = Circuit { gates: Vec::new(), masks: FxHashMap::default() };
        circuit.read(self.exec.first);
        let mut outside_region = None;
        for inst in self.program.input_insts[self.program.nodes[node].input_insts.clone()].iter().map(|it| f.inst(*it))
        {
            let exec = circuit.read(self.exec.first);
            self.add_inst(&mut circuit, inst);
            match inst.opcode() {
                op::ENTER_STRICT_WWM | op::ENTER_STRICT_WQM => outside_region = Some(exec),
                op::EXIT_STRICT_WWM | op::EXIT_STRICT_WQM => {
                    circuit.masks.extend(outside_region.map(|gate| (self.exec.first, gate)))
                }
                _ => {}
            }
        }
        circuit
    }

    fn add_inst(&self, circuit: &mut Circuit, inst: InstRef<'_>) {
        let cells = &self.program.variables;
        let results =
            inst.defs().filter(|(_, it)| !(inst.is_copy() && it.is_implicit())).filter_map(|(_, it)| cells.operand(it));
        let results = results.filter(|span| !cells.is_per_lane(span.first));
        let mut written = results
            .flat_map(|span| {
                let overlapping = span.first.saturating_sub(self.exec.len - 1)..span.first + span.len;
                overlapping.filter(|mask| self.relevant.contains(mask)).map(move |mask| (mask, span))
            })
            .peekable();
        if written.peek().is_none() {
            return;
        }
        let exec = circuit.read(self.exec.first);
        let [a, b] = [1, 2].map(|index| match inst.operands().get(index) {
            Some(Operand::Imm(value)) => circuit.add(Gate::Constant(logic::uniform_bit(inst.function, *value))),
            other => match other.and_then(|it| self.mask(it)) {
                Some(mask) => circuit.read(mask),
                None => circuit.add(Gate::Constant(None)),
            },
        });
        let result = inst.operands().first().and_then(|it| self.mask(it));
        for (mask, span) in written {
            let unknown = circuit.add(Gate::Constant(None));
            let is_whole = span.first == mask && span.len >= self.exec.len;
            let gate = match Logic::of(inst.opcode()) {
                Some(Logic::Unary(Table::FIRST)) if result == Some(mask) => a,
                Some(Logic::Unary(table)) if result == Some(mask) => circuit.add(Gate::Apply(table, a, a)),
                Some(Logic::Binary(table)) if result == Some(mask) => circuit.add(Gate::Apply(table, a, b)),
                Some(Logic::SaveExec(table)) if mask == self.exec.first => circuit.add(Gate::Apply(table, a, exec)),
                Some(Logic::SaveExec(_)) if result == Some(mask) => exec,
                None if matches!(inst.opcode(), op::S_WQM_B32 | op::S_WQM_B64) && result == Some(mask) => {
                    circuit.add(Gate::Apply(Table::OR, a, unknown))
                }
                None if is_whole && logic::masks_inactive_lanes(inst) => {
                    circuit.add(Gate::Apply(Table::AND, exec, unknown))
                }
                _ => unknown,
            };
            circuit.masks.insert(mask, gate);
        }
    }
}

impl Circuit {
    fn add(&mut self, gate: Gate) -> usize {
        self.gates.push(gate);
        self.gates.len() - 1
    }

    fn read(&mut self, mask: Cell) -> usize {
        self.masks.get(&mask).copied().unwrap_or_else(|| {
            let gate = self.add(Gate::Input(mask));
            self.masks.insert(mask, gate);
            gate
        })
    }

    /// Draws what follows from `bits`, for the gates in the given order.
    fn infer(&self, bits: &mut [Bit], order: impl Iterator<Item = usize>) {
        for index in order {
            if let Gate::Apply(table, a, b) = self.gates[index] {
                let [first, second, result] = table.narrow([bits[a], bits[b], bits[index]]);
                (bits[a], bits[index]) = (first, result);
                bits[b] = bits[b].or(second);
            }
        }
    }

    fn evaluate(&self, known: &Known, is_active: bool) -> Vec<Bit> {
        let initial = self.gates.iter().map(|gate| match *gate {
            Gate::Input(mask) => known.get(&mask).copied(),
            Gate::Constant(bit) => bit,
            Gate::Apply(..) => None,
        });
        let mut bits: Vec<_> = initial.collect();
        bits[0] = Some(is_active);
        self.infer(&mut bits, 0..self.gates.len());
        bits
    }
}

pub fn sleeps(program: &Program<'_>, liveness: &Liveness, budget: &Budget<'_>) -> Outcome<Vec<Sleep>> {
    if program.nodes.iter().all(|node| node.exec_write.is_none()) {
        return Ok(Vec::new());
    }
    let mut masks = Masks { program, exec: Span::of(logic::exec(program.variables.f)), relevant: FxHashSet::default() };
    masks.find_relevant();
    let circuits: Vec<_> = (0..program.nodes.len()).map(|node| masks.circuit(node)).collect();
    let mut states: BTreeMap<(Asleep, usize), Known> = BTreeMap::from([((None, 0), Known::new())]);
    let mut pending: BTreeSet<(usize, Asleep)> = BTreeSet::from([(0, None)]);
    let mut wakes: BTreeMap<(usize, usize), bool> = BTreeMap::new();
    while let Some((node, asleep)) = pending.pop_first() {
        let (circuit, known) = (&circuits[node], states[&(asleep, node)].clone());
        budget.spend(16 * (circuit.gates.len() + known.len()))?;
        let (bits, exec) = (circuit.evaluate(&known, asleep.is_none()), circuit.masks[&masks.exec.first]);
        let ends_active = if program.nodes[node].exec_write.is_some() { bits[exec] } else { Some(asleep.is_none()) };
        for is_active in [false, true].into_iter().filter(|case| ends_active.is_none_or(|bit| bit == *case)) {
            let mut bits = bits.clone();
            if ends_active.is_none() {
                bits[exec] = Some(is_active);
                circuit.infer(&mut bits, (0..circuit.gates.len()).rev().chain(0..circuit.gates.len()));
            }
            if let Some(from) = asleep.filter(|_| is_active) {
                wakes.insert((from, node + 1), ends_active.is_some());
            }
            let asleep = if is_active { None } else { asleep.or(Some(node)) };
            let kept =
                known.iter().filter(|(mask, _)| !circuit.masks.contains_key(mask)).map(|(mask, bit)| (*mask, *bit));
            let outgoing = kept.chain(circuit.masks.iter().filter_map(|(mask, gate)| Some((*mask, bits[*gate]?))));
            for &next in &program.nodes[node].successors {
                let live: Known = outgoing.clone().filter(|(mask, _)| liveness.index(next, *mask).is_some()).collect();
                let size = states.get(&(asleep, next)).map(Known::len);
                budget.keep(if size.is_none() { 8 + live.len() } else { 0 })?;
                let state = states.entry((asleep, next)).or_insert_with(|| live.clone());
                state.retain(|mask, bit| live.get(mask) == Some(bit));
                if size != Some(state.len()) {
                    pending.insert((next, asleep));
                }
            }
        }
    }
    let sleep = |((from, to), is_certain)| {
        let through: Vec<usize> =
            states.range((Some(from), 0)..=(Some(from), usize::MAX)).map(|(key, _)| key.1).collect();
        let writes = through.iter().flat_map(|node| &program.nodes[*node].whole_wave_writes);
        let overwritten: BTreeSet<_> = writes.flat_map(|span| span.cells()).collect();
        budget.keep(through.len() + overwritten.len())?;
        Ok(Sleep { from, to, is_certain, through, overwritten: overwritten.into_iter().collect() })
    };
    wakes.into_iter().map(sleep).collect()
}
