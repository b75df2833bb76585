//! Turns a list of pass names, or a span of llc's pipeline, into the passes to run.

use std::fmt;
use std::str::FromStr;

use mird_analysis::{Options, Round};

use crate::order::{Slot, order};
use crate::{PASSES, Pass};

/// Why no plan could be made.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
pub enum PlanError {
    /// mird knows no pass of this name.
    #[error("unknown pass '{name}'{}", .nearest.map(|name| format!("; did you mean '{name}'?")).unwrap_or_default())]
    Unknown {
        /// The name given.
        name: String,
        /// The most similar name that mird knows.
        nearest: Option<&'static str>,
    },
    /// llc has the pass and mird does not.
    #[error("mird does not have the pass '{0}'")]
    NotNative(&'static str),
    /// The pipeline for these options has no such instance of the pass.
    #[error("the pipeline at -O{opt_level} does not run '{boundary}'")]
    NotInPipeline {
        /// The end of the span that was not found.
        boundary: String,
        /// The optimization level.
        opt_level: u8,
    },
    /// The span is malformed.
    #[error("{0}")]
    BadSpan(String),
}

/// The candidate that is most like `name`, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.get(..64).unwrap_or(name);
    let scored = candidates.into_iter().map(|candidate| (strsim::jaro_winkler(name, candidate), candidate));
    scored.filter(|(score, _)| *score > 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// The name as llc 22 spells it, if it or a later LLVM has that pass in its pipeline.
fn known_name(name: &str) -> Result<&'static str, PlanError> {
    let name = if name == "prolog-epilog" { "prologepilog" } else { name };
    let names = || {
        let in_pipeline = order(&Options::default()).into_iter().map(|slot| slot.name);
        PASSES.iter().map(|pass| pass.name).chain(in_pipeline)
    };
    names()
        .find(|known| *known == name)
        .ok_or_else(|| PlanError::Unknown { name: name.into(), nearest: nearest(name, names()) })
}

/// A pass of the pipeline and which of its runs is meant, counted from 0: `greedy,2`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Boundary {
    /// The pass.
    pub name: &'static str,
    /// Its run.
    pub instance: usize,
}

impl FromStr for Boundary {
    type Err = PlanError;

    fn from_str(text: &str) -> Result<Boundary, PlanError> {
        let (name, instance) = text.split_once(',').unwrap_or((text, "0"));
        let bad = |_| PlanError::BadSpan(format!("in '{text}', a number must follow the comma"));
        Ok(Boundary { name: known_name(name)?, instance: instance.parse().map_err(bad)? })
    }
}

impl fmt::Display for Boundary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.instance == 0 { out.write_str(self.name) } else { write!(out, "{},{}", self.name, self.instance) }
    }
}

/// A part of llc's pipeline, as its four flags give it. It ends after `prologepilog` unless it says otherwise.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[allow(missing_docs)]
pub struct Span {
    pub start_before: Option<Boundary>,
    pub start_after: Option<Boundary>,
    pub stop_before: Option<Boundary>,
    pub stop_after: Option<Boundary>,
}

/// One run of one pass.
#[derive(Clone, Copy)]
pub struct Step {
    /// The pass.
    pub pass: &'static Pass,
    /// How many runs of it come before this one, in llc's pipeline or in the list.
    pub instance: usize,
    /// The round of allocation that it belongs to.
    pub round: Round,
}

impl Step {
    /// The name that `-stop-after` takes for this step.
    pub fn boundary(&self) -> Boundary {
        Boundary { name: self.pass.name, instance: self.instance }
    }
}

/// The passes to run, in order.
#[derive(Clone, Default)]
pub struct Plan {
    /// The steps.
    pub steps: Vec<Step>,
}

impl Plan {
    /// The named passes, as `-run-pass` runs them.
    pub fn of_passes<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Plan, PlanError> {
        let slot = |name| Ok(Slot { name: known_name(name)?, round: Round::All, is_attached: false });
        let slots = names.into_iter().filter(|name| *name != "none").map(slot).collect::<Result<Vec<_>, _>>()?;
        Plan::of_slots(&slots, 0..slots.len())
    }

    /// A span of llc's pipeline for these options.
    pub fn of_span(span: Span, options: &Options) -> Result<Plan, PlanError> {
        let slots = order(options);
        let before = |boundary: Boundary| {
            let mut runs = slots.iter().enumerate().filter(|(_, slot)| slot.name == boundary.name);
            let missing = || PlanError::NotInPipeline { boundary: boundary.to_string(), opt_level: options.opt_level };
            runs.nth(boundary.instance).map(|(index, _)| index).ok_or_else(missing)
        };
        let after = |boundary| {
            let index = before(boundary)?;
            let attached = slots[index + 1..].iter().take_while(|slot| slot.is_attached).count();
            Ok(index + 1 + if slots[index].is_attached { 0 } else { attached })
        };
        let end = |verb, before_pass, after_pass| match (before_pass, after_pass) {
            (Some(_), Some(_)) => Err(PlanError::BadSpan(format!("a span cannot {verb} both before and after a pass"))),
            (Some(boundary), None) => before(boundary).map(Some),
            (None, boundary) => boundary.map(after).transpose(),
        };
        let start = end("start", span.start_before, span.start_after)?;
        let start = start.ok_or_else(|| PlanError::BadSpan("the span has no start".into()))?;
        let stop = end("stop", span.stop_before, span.stop_after)?;
        let stop = stop.map_or_else(|| after(Boundary { name: "prologepilog", instance: 0 }), Ok)?;
        if stop < start {
            return Err(PlanError::BadSpan("the span stops before it starts".into()));
        }
        Plan::of_slots(&slots, start..stop)
    }

    fn of_slots(slots: &[Slot], range: std::ops::Range<usize>) -> Result<Plan, PlanError> {
        let step = |index: usize| {
            let Slot { name, round, .. } = slots[index];
            let instance = slots[..index].iter().filter(|slot| slot.name == name).count();
            Ok(Step { pass: Pass::named(name).ok_or(PlanError::NotNative(name))?, instance, round })
        };
        Ok(Plan { steps: range.map(step).collect::<Result<_, _>>()? })
    }
}
