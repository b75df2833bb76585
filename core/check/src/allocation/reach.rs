//! Which facts a node can change or depend on. The others pass through it untouched, and most are such.

use super::cells::{Cell, Span};
use super::facts::{Fact, PlaceSets, Places};
use super::program::{Op, Program};

/// Marks that a new stamp wipes.
#[derive(Default)]
struct Marks(Vec<u32>);

impl Marks {
    fn mark(&mut self, span: Span, stamp: u32) {
        self.0[span.indices()].fill(stamp);
    }

    fn has(&self, index: u32, stamp: u32) -> bool {
        self.0.get(index as usize) == Some(&stamp)
    }

    fn add(&mut self, index: u32, stamp: u32) {
        self.0.resize(self.0.len().max(index as usize + 1), 0);
        self.0[index as usize] = stamp;
    }
}

pub struct Reach {
    stamp: u32,
    variables: Marks,
    written: Marks,
    places: Marks,
    /// The shapes that the output evaluates.
    shapes: Marks,
    /// The sets of several places that have been looked at, and those among them that the node touches.
    known_sets: Marks,
    touched_sets: Marks,
    /// Whether every variable counts as reached: the node has a call, or is too long to be worth a survey.
    is_total: bool,
}

impl Reach {
    pub fn new(program: &Program<'_>) -> Reach {
        let marks = |count| Marks(vec![0; count]);
        Reach {
            stamp: 0,
            variables: marks(program.variables.count()),
            written: marks(program.variables.count()),
            places: marks(program.places.count()),
            shapes: Marks::default(),
            known_sets: Marks::default(),
            touched_sets: Marks::default(),
            is_total: false,
        }
    }

    /// Turns to the node with these steps.
    pub fn survey(&mut self, program: &Program<'_>, ops: &[Op], live: usize) {
        (self.stamp, self.is_total) = (self.stamp + 1, ops.len() > live);
        if self.is_total {
            return;
        }
        let (stamp, none) = (self.stamp, Span::default());
        for op in ops {
            let (read, written, places) = match *op {
                Op::Assign { to, from } => (from, to, [none; 2]),
                Op::Compute { to, formula } => {
                    program.formula(formula).inputs.iter().for_each(|input| self.variables.mark(*input, stamp));
                    (none, to, [none; 2])
                }
                Op::Invent { to } => (none, to, [none; 2]),
                Op::Move { to, from } => (none, none, [to, from]),
                Op::Recompute { to, formula, .. } => {
                    program.formula(formula).inputs.iter().for_each(|input| self.places.mark(*input, stamp));
                    self.shapes.add(program.formula(formula).shape, stamp);
                    (none, none, [to, none])
                }
                Op::Clobber { to, .. } => (none, none, [to, none]),
                Op::Read { variables, .. } => (variables, none, [none; 2]),
                Op::Write { variables, places, .. } => (none, variables, [places, none]),
                Op::Call { .. } => {
                    self.is_total = true;
                    return;
                }
            };
            self.variables.mark(read, stamp);
            self.variables.mark(written, stamp);
            self.written.mark(written, stamp);
            places.into_iter().for_each(|span| self.places.mark(span, stamp));
        }
    }

    /// Whether the node has to do with a live variable. [`Reach::includes`] remembers the answer.
    pub fn consider(&mut self, program: &Program<'_>, sets: &PlaceSets, variable: Cell, fact: &Fact) -> bool {
        if self.is_total {
            return true;
        }
        let stamp = self.stamp;
        let is_touched = |place: &Cell| self.places.has(*place, stamp);
        let touches_places = match fact.places {
            Places::Several(set) if !self.known_sets.has(set, stamp) => {
                self.known_sets.add(set, stamp);
                let is_touched = sets.cells(&fact.places).iter().any(is_touched);
                self.touched_sets.add(set, if is_touched { stamp } else { 0 });
                is_touched
            }
            Places::Several(set) => self.touched_sets.has(set, stamp),
            Places::One(place) => is_touched(&place),
            Places::Any => false,
        };
        let touches_recipe = || {
            fact.recipe.map(|(formula, _)| program.formula(formula)).is_some_and(|formula| {
                self.shapes.has(formula.shape, stamp)
                    || formula.inputs.iter().any(|it| self.written.0[it.indices()].contains(&stamp))
            })
        };
        let is_reached = touches_places || self.includes(variable) || touches_recipe();
        if is_reached {
            self.variables.add(variable, stamp);
        }
        is_reached
    }

    /// Whether the node decides the variable's fact.
    pub fn includes(&self, variable: Cell) -> bool {
        self.is_total || self.variables.has(variable, self.stamp)
    }
}
