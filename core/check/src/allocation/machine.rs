//! Runs one node on symbolic values.
//!
//! Each variable has one value. A place holds a set of them, since two variables may differ on one path and share a
//! place on the paths where both are defined.

use mird_mir::Inst;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cells::{Cell, Span};
use super::facts::{Fact, PlaceSets, Places};
use super::program::{FormulaId, Op, Program};
use super::reach::Reach;

type Value = u32;
type Set = SmallVec<[u32; 4]>;

/// The value of a variable that is not live. No place holds it.
const DEAD: Value = 0;
/// Every place will do for this value.
const UNDEFINED: Value = 1;
const NONE: u32 = u32::MAX;

/// A read that finds the wrong value.
pub struct Mismatch {
    /// The index of the step in its node.
    pub step: usize,
    pub inst: Inst,
    pub variable: Cell,
    pub place: Cell,
    /// The step at which the variable has the value that is meant.
    pub variable_step: usize,
}

/// Values that a formula gave.
struct Evaluation {
    formula: FormulaId,
    step: usize,
    /// Where the values of its inputs start in [`Machine::arguments`].
    arguments: usize,
    first_part: u32,
    first_value: Value,
    len: u32,
    /// The one before it under the same key.
    earlier: u32,
}

impl Evaluation {
    /// Whether its inputs still have the values that it used.
    fn is_current(&self, program: &Program<'_>, arguments: &[Value], values: &[Value]) -> bool {
        let inputs = program.formula(self.formula).inputs.iter().flat_map(|input| &values[input.indices()]);
        inputs.zip(&arguments[self.arguments..]).all(|(now, then)| now == then)
    }
}

pub struct Machine<'a, 'f> {
    program: &'a Program<'f>,
    values: Vec<Value>,
    held: Vec<Set>,
    /// The variables and the places that are in use: those in registers, and the others.
    used_variables: [Vec<Cell>; 2],
    used_places: [Vec<Cell>; 2],
    is_place_used: Vec<bool>,
    /// For each value, the evaluation that gave it.
    sources: Vec<u32>,
    evaluations: Vec<Evaluation>,
    arguments: Vec<Value>,
    /// The last evaluation for each shape and newest argument.
    latest: FxHashMap<(u32, Value), u32>,
    /// For each value, the places that hold it at the end of the node.
    holders: Vec<Set>,
    moving: Vec<Set>,
    reach: Reach,
    /// For each live variable, its fact on entry to the node. After [`Machine::finish`], at its end.
    facts: Vec<Fact>,
    pub sets: PlaceSets,
    /// Work that the length of the node does not bound.
    pub work: usize,
}

impl<'a, 'f> Machine<'a, 'f> {
    pub fn new(program: &'a Program<'f>) -> Machine<'a, 'f> {
        let mut values = vec![DEAD; program.variables.count()];
        values[Span::UNDEFINED.indices()].fill(UNDEFINED);
        Machine {
            program,
            values,
            held: std::iter::repeat_with(Set::new).take(program.places.count()).collect(),
            used_variables: Default::default(),
            used_places: Default::default(),
            is_place_used: vec![false; program.places.count()],
            sources: Vec::new(),
            evaluations: Vec::new(),
            arguments: Vec::new(),
            latest: FxHashMap::default(),
            holders: Vec::new(),
            moving: Vec::new(),
            reach: Reach::new(program),
            facts: vec![Fact::UNDEFINED; program.variables.count()],
            sets: PlaceSets::default(),
            work: 0,
        }
    }

    fn set(&mut self, variable: Cell, value: Value) {
        if std::mem::replace(&mut self.values[variable as usize], value) == DEAD {
            self.used_variables[usize::from(self.program.variables.unit(variable).is_none())].push(variable);
        }
    }

    fn place(&mut self, place: Cell) -> &mut Set {
        if !std::mem::replace(&mut self.is_place_used[place as usize], true) {
            self.used_places[usize::from(self.program.places.unit(place).is_none())].push(place);
        }
        &mut self.held[place as usize]
    }

    fn new_values(&mut self, len: u32) -> Value {
        let first = self.sources.len();
        self.sources.resize(first + len as usize, NONE);
        first as Value
    }

    fn holds(&self, place: Cell, value: Value) -> bool {
        value == UNDEFINED || self.held[place as usize].contains(&value)
    }

    fn clear(&mut self) {
        for variable in self.used_variables.iter_mut().flat_map(|list| list.drain(..)) {
            self.values[variable as usize] = DEAD;
        }
        for place in self.used_places.iter_mut().flat_map(|list| list.drain(..)) {
            self.held[place as usize].clear();
            self.is_place_used[place as usize] = false;
        }
        self.sources.clear();
        self.evaluations.clear();
        self.arguments.clear();
        self.latest.clear();
        self.new_values(UNDEFINED + 1);
    }

    /// Starts a node with a fact for each live variable.
    pub fn load(&mut self, live: &[Cell], facts: &[Fact], ops: &[Op]) {
        self.clear();
        self.reach.survey(self.program, ops, live.len());
        // The variable that brought each value in.
        let mut owners = Vec::new();
        for (&variable, fact) in live.iter().zip(facts) {
            self.facts[variable as usize] = *fact;
            if self.reach.consider(self.program, &self.sets, variable, fact) {
                self.admit(variable, &mut owners);
            }
        }
        for index in 0..owners.len() {
            let Some((formula, part)) = self.facts[owners[index] as usize].recipe else { continue };
            for input in self.program.formula(formula).inputs.iter().flat_map(|input| input.cells()) {
                if self.values[input as usize] == DEAD && live.binary_search(&input).is_ok() {
                    self.admit(input, &mut owners);
                }
            }
            self.record(formula, 0, part, self.values[owners[index] as usize], 1);
        }
    }

    /// Gives a live variable a value. Variables with the same fact share one, which keeps the sets small.
    fn admit(&mut self, variable: Cell, owners: &mut Vec<Cell>) {
        let fact = self.facts[variable as usize];
        if fact.places == Places::Any {
            return self.set(variable, UNDEFINED);
        }
        let is_alike = |value: &&Value| self.facts[owners[(**value - UNDEFINED - 1) as usize] as usize] == fact;
        let first = self.sets.cells(&fact.places).first();
        if let Some(&shared) = first.and_then(|place| self.held[*place as usize].iter().rev().take(4).find(is_alike)) {
            return self.set(variable, shared);
        }
        let (value, places) = (self.new_values(1), Set::from_slice(self.sets.cells(&fact.places)));
        owners.push(variable);
        self.set(variable, value);
        self.work += places.len();
        places.into_iter().for_each(|place| self.place(place).push(value));
    }

    fn key(&self, formula: FormulaId) -> (u32, Value) {
        let formula = self.program.formula(formula);
        (
            formula.shape,
            formula.inputs.iter().map(|input| self.values[input.first as usize]).fold(UNDEFINED, Value::max),
        )
    }

    /// Notes that a formula, on the present values of its inputs, gives these values.
    fn record(&mut self, formula: FormulaId, step: usize, first_part: u32, first_value: Value, len: u32) {
        let (index, arguments) = (self.evaluations.len() as u32, self.arguments.len());
        let earlier = self.latest.insert(self.key(formula), index).unwrap_or(NONE);
        for input in &self.program.formula(formula).inputs {
            self.arguments.extend_from_slice(&self.values[input.indices()]);
        }
        self.sources[first_value as usize..][..len as usize].fill(index);
        self.evaluations.push(Evaluation { formula, step, arguments, first_part, first_value, len, earlier });
    }

    fn evaluations_under(&self, key: (u32, Value)) -> impl Iterator<Item = &Evaluation> {
        let last = self.latest.get(&key).map(|index| &self.evaluations[*index as usize]);
        std::iter::successors(last, |evaluation| self.evaluations.get(evaluation.earlier as usize))
    }

    /// The cells that a formula reads, each with the value that an evaluation had in that position.
    fn arguments(&self, formula: FormulaId, evaluation: &Evaluation) -> impl Iterator<Item = (Cell, Value)> {
        let cells = self.program.formula(formula).inputs.iter().flat_map(|input| input.cells());
        cells.zip(self.arguments[evaluation.arguments..].iter().copied())
    }

    fn compute(&mut self, to: Span, formula: FormulaId, step: usize) {
        let is_same = |it: &&Evaluation| {
            it.formula == formula && it.len == to.len && it.is_current(self.program, &self.arguments, &self.values)
        };
        let known = self.evaluations_under(self.key(formula)).take(4).find(is_same).map(|it| it.first_value);
        let first = known.unwrap_or_else(|| {
            let first = self.new_values(to.len);
            self.record(formula, step, self.program.formula(formula).first_part, first, to.len);
            first
        });
        to.cells().zip(first..).for_each(|(variable, value)| self.set(variable, value));
    }

    /// Gives `to` the results of every evaluation whose arguments are in the formula's places. False if there is none.
    fn recompute(&mut self, to: Span, id: FormulaId) -> bool {
        let formula = self.program.formula(id);
        let mut results = std::mem::take(&mut self.moving);
        results.resize(to.len as usize, Set::new());
        let keys = formula.inputs.iter().flat_map(|input| &self.held[input.first as usize]).chain(&[UNDEFINED]);
        let (mut found, mut work) = (false, 0);
        for evaluation in keys.flat_map(|key| self.evaluations_under((formula.shape, *key))) {
            work += 1;
            let is_alike = self.program.formula(evaluation.formula).inputs.len() == formula.inputs.len();
            if is_alike && self.arguments(id, evaluation).all(|(place, value)| self.holds(place, value)) {
                found = true;
                for (part, value) in
                    (evaluation.first_part..).zip(evaluation.first_value..).take(evaluation.len as usize)
                {
                    let set = part.checked_sub(formula.first_part).and_then(|n| results.get_mut(n as usize));
                    set.filter(|set| set.last() != Some(&value)).into_iter().for_each(|set| set.push(value));
                }
            }
        }
        self.work += work;
        self.store(to, results);
        found
    }

    fn store(&mut self, to: Span, mut sets: Vec<Set>) {
        to.cells().zip(sets.drain(..)).for_each(|(place, set)| *self.place(place) = set);
        self.moving = sets;
    }

    /// The first input of `formula` that differs from what its twin read.
    fn wrong_argument(&self, formula: FormulaId, twin: FormulaId, step: usize, inst: Inst) -> Option<Mismatch> {
        let evaluation = self.evaluations.iter().rev().find(|it| it.formula == twin)?;
        let mut arguments = self.arguments(formula, evaluation).zip(self.arguments(twin, evaluation));
        let ((place, _), (variable, _)) = arguments.find(|((place, value), _)| !self.holds(*place, *value))?;
        Some(Mismatch { step, inst, variable, place, variable_step: evaluation.step })
    }

    pub fn run(&mut self, ops: &[Op]) -> Result<(), Mismatch> {
        for (step, op) in ops.iter().enumerate() {
            match *op {
                Op::Assign { to, from } => {
                    let values: SmallVec<[Value; 16]> = self.values[from.indices()].into();
                    to.cells().zip(values).for_each(|(variable, value)| self.set(variable, value));
                }
                Op::Compute { to, formula } => self.compute(to, formula, step),
                Op::Invent { to } => {
                    let first = self.new_values(to.len);
                    to.cells().zip(first..).for_each(|(variable, value)| self.set(variable, value));
                }
                Op::Move { to, from } => {
                    let mut sets = std::mem::take(&mut self.moving);
                    sets.extend(self.held[from.indices()].iter().map(|set| Set::from_slice(set)));
                    self.store(to, sets);
                }
                Op::Recompute { to, formula, twin, inst } => {
                    let old: SmallVec<[Set; 4]> =
                        self.held[to.indices()].iter().map(|set| Set::from_slice(set)).collect();
                    if !self.recompute(to, formula)
                        && let Some(twin) = twin
                    {
                        self.store(to, old.into_vec());
                        self.wrong_argument(formula, twin, step, inst).map_or(Ok(()), Err)?;
                        self.held[to.indices()].iter_mut().for_each(Set::clear);
                    }
                }
                Op::Clobber { to, .. } => self.held[to.indices()].iter_mut().for_each(Set::clear),
                Op::Read { variables, places, inst } => {
                    let mut pairs = variables.cells().zip(places.cells());
                    if let Some((variable, place)) =
                        pairs.find(|(it, place)| !self.holds(*place, self.values[*it as usize]))
                    {
                        return Err(Mismatch { step, inst, variable, place, variable_step: step });
                    }
                }
                Op::Write { variables, places, .. } => {
                    for ((variable, place), value) in
                        variables.cells().zip(places.cells()).zip(self.new_values(places.len)..)
                    {
                        self.set(variable, value);
                        let set = self.place(place);
                        set.clear();
                        set.push(value);
                    }
                }
                Op::Call { clobbers, .. } => self.call(clobbers),
            }
        }
        Ok(())
    }

    fn call(&mut self, clobbers: u32) {
        let Program { variables, places, clobbers: sets, .. } = self.program;
        let is_lost = |unit: Option<usize>| unit.is_some_and(|unit| sets[clobbers as usize].contains_unit(unit));
        for place in self.used_places[0].iter().filter(|place| is_lost(places.unit(**place))) {
            self.held[*place as usize].clear();
        }
        for variable in self.used_variables[0].iter().filter(|variable| is_lost(variables.unit(**variable))) {
            self.values[*variable as usize] = UNDEFINED;
        }
    }

    /// Ends a node, so that [`Machine::fact`] may be asked about the variables that cross to others.
    pub fn finish(&mut self, crosses: &[bool]) {
        self.holders.clear();
        self.holders.resize_with(self.sources.len(), Set::new);
        let is_wanted = |variable: &&Cell| crosses[**variable as usize] && self.reach.includes(**variable);
        for &place in self.used_places.iter().flatten() {
            self.held[place as usize].iter().for_each(|value| self.holders[*value as usize].push(place));
        }
        let mut ends = vec![None; self.sources.len()];
        for &variable in self.used_variables.iter().flatten().filter(is_wanted) {
            let value = self.values[variable as usize];
            self.facts[variable as usize] = *ends[value as usize].get_or_insert_with(|| {
                let source = self.evaluations.get(self.sources[value as usize] as usize);
                let evaluation = source.filter(|it| it.is_current(self.program, &self.arguments, &self.values));
                let holders = &mut self.holders[value as usize];
                holders.sort_unstable();
                holders.dedup();
                Fact {
                    places: if value == UNDEFINED { Places::Any } else { self.sets.intern(holders) },
                    recipe: evaluation.map(|it| (it.formula, it.first_part + (value - it.first_value))),
                }
            });
        }
    }

    /// What is true of a live variable at the end of the node.
    pub fn fact(&self, variable: Cell) -> Fact {
        self.facts[variable as usize]
    }
}
