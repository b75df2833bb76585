//! Tells what the allocator did with a value, in plain sentences.

use std::collections::BTreeMap;

use mird_analysis::context::observer::{Decision, Event, RematObstacle, SplitKind};
use mird_mir::{Reg, VReg, print};
use mird_report::{EventKind, History, HistoryEvent};

use crate::Trace;
use crate::source::{definition, value_label};

impl Trace {
    /// The value that is printed as `name`, as it stands before allocation.
    pub fn value_named(&self, name: &str) -> Option<VReg> {
        let f = &self.before;
        let late = self.observer.events.iter().map(|event| event.origin).filter(|value| !self.is_early(*value));
        let early = f.vregs().find(|reg| f.is_referenced(*reg) && print::vreg(f, *reg) == name);
        early.or_else(|| late.into_iter().find(|value| value.to_string() == name))
    }

    /// The history of one value.
    pub fn history(&self, value: VReg) -> History {
        self.tell(value, &self.observer.events.iter().filter(|event| event.origin == value).collect::<Vec<_>>())
    }

    /// The histories of the values that have spill code.
    pub fn spill_histories(&self) -> Vec<History> {
        let mut events: BTreeMap<_, _> =
            self.spill_code.iter().filter_map(|code| Some((code.value?, Vec::new()))).collect();
        for event in &self.observer.events {
            if let Some(list) = events.get_mut(&event.origin) {
                list.push(event);
            }
        }
        events.iter().map(|(value, events)| self.tell(*value, events)).collect()
    }

    fn tell(&self, value: VReg, events: &[&Event]) -> History {
        let info = self.info(value);
        let mut told: Vec<_> = events.iter().filter_map(|event| self.event(event)).collect();
        told.dedup();
        History { summary: self.summary(value, &value_label(&info), events), info, events: told }
    }

    fn piece(&self, reg: VReg) -> String {
        if self.is_early(reg) { print::vreg(&self.before, reg) } else { reg.to_string() }
    }

    fn event(&self, event: &Event) -> Option<HistoryEvent> {
        let name = self.piece(event.reg);
        let told = |kind, sentence| HistoryEvent { kind, vreg: name.clone(), sentence, ..HistoryEvent::default() };
        let pieces = |regs: &[VReg]| regs.iter().map(|reg| self.piece(*reg)).collect::<Vec<_>>();
        let finite = |weight: f32| Some(weight).filter(|weight| weight.is_finite());
        Some(match event.decision {
            Decision::Assigned { phys, weight } => {
                let place = Reg::from(phys).to_string();
                let told = told(EventKind::Assigned, format!("{name} ({}) was given {place}.", weighed(weight)));
                HistoryEvent { place: Some(place), weight: finite(weight), ..told }
            }
            Decision::Evicted { phys, weight, by, by_weight } => {
                let (place, by) = (Reg::from(phys).to_string(), self.evictor(by));
                let sentence = format!("{name} ({}) lost {place} to {by} ({}).", weighed(weight), weighed(by_weight));
                HistoryEvent {
                    place: Some(place),
                    weight: finite(weight),
                    by: Some(by),
                    ..told(EventKind::Evicted, sentence)
                }
            }
            Decision::Recolored { from, to } => {
                let (from, to) = (Reg::from(from), Reg::from(to));
                HistoryEvent {
                    place: Some(to.to_string()),
                    ..told(EventKind::Recolored, format!("{name} moved from {from} to {to}."))
                }
            }
            Decision::Deferred => told(
                EventKind::Deferred,
                format!("{name} found no free register and nothing lighter to evict, so it waited."),
            ),
            Decision::Split { kind, ref into } => {
                let sentence = format!("{name} was split {} into {}.", split_words(kind), pieces(into).join(", "));
                HistoryEvent { into: pieces(into), ..told(EventKind::Split, sentence) }
            }
            Decision::Rematerialized { into, .. } => {
                let sentence = format!("{name} is computed again at a use, as {}.", self.piece(into));
                HistoryEvent { into: pieces(&[into]), ..told(EventKind::Rematerialized, sentence) }
            }
            Decision::NotRematerialized { obstacle, .. } => told(
                EventKind::NotRematerialized,
                format!("{name} is not computed again: {}.", self.obstacle(event.origin, obstacle)),
            ),
            Decision::Spilled { weight, ref into, .. } => {
                let sentence = format!("{name} ({}) was spilled.", weighed(weight));
                HistoryEvent { weight: finite(weight), into: pieces(into), ..told(EventKind::Spilled, sentence) }
            }
            _ => return None,
        })
    }

    fn evictor(&self, reg: VReg) -> String {
        let value = self.origins.get(&reg).copied().unwrap_or(reg);
        format!("{}{}", if value == reg { "" } else { "a piece of " }, value_label(&self.info(value)))
    }

    fn obstacle(&self, value: VReg, obstacle: RematObstacle) -> String {
        let def = self.is_early(value).then(|| definition(&self.before, value)).flatten();
        let opcode = def.map_or("its instruction", |inst| self.before.inst(inst).opcode().name());
        match obstacle {
            RematObstacle::NoSingleDefinition => "no single instruction defines it".into(),
            RematObstacle::NotRepeatable => format!("{opcode} is not an instruction that llc repeats"),
            RematObstacle::InputsUnavailable => format!("an input of {opcode} is gone by then"),
            RematObstacle::TiedUse => "the use also writes it".into(),
        }
    }

    fn summary(&self, value: VReg, label: &str, events: &[&Event]) -> String {
        let decisions = || events.iter().map(|event| &event.decision);
        let code = || self.spill_code.iter().filter(|code| code.value == Some(value));
        let (stores, reloads) =
            (code().filter(|code| code.is_store).count(), code().filter(|code| !code.is_store).count());
        let Some(first) = code().next() else {
            let recomputed = decisions().filter(|decision| matches!(decision, Decision::Rematerialized { .. })).count();
            return match recomputed {
                0 => format!("{label} stays in registers."),
                _ => format!("{label} does not spill: it is computed again {}.", times(recomputed)),
            };
        };
        let target = first.home.target(&self.after).name();
        let mut sentences =
            vec![format!("{label} spills to {target}: stored {}, reloaded {}.", times(stores), times(reloads))];
        let evicted = decisions().rev().find_map(|decision| match *decision {
            Decision::Evicted { weight, by, by_weight, .. } => Some(format!(
                "With {}, it lost its register to {}, with {}.",
                weighed(weight),
                self.evictor(by),
                weighed(by_weight)
            )),
            _ => None,
        });
        let crowded_out = decisions().find_map(|decision| match *decision {
            Decision::Spilled { weight, .. } if weight > 0.0 => {
                Some(format!("With {}, it found no free register and none that it could take.", weighed(weight)))
            }
            _ => None,
        });
        let by_fast =
            || "The fast allocator keeps no value in a register across blocks or calls, or when it runs short.".into();
        sentences.push(evicted.or(crowded_out).unwrap_or_else(by_fast));
        let splits = decisions().filter(|decision| matches!(decision, Decision::Split { .. })).count();
        sentences.extend((splits > 0).then(|| format!("It was split {}, which did not free enough.", times(splits))));
        sentences.extend(decisions().find_map(|decision| match *decision {
            Decision::NotRematerialized { obstacle, .. } => {
                Some(format!("It is not computed again: {}.", self.obstacle(value, obstacle)))
            }
            _ => None,
        }));
        sentences.join(" ")
    }
}

fn weighed(weight: f32) -> String {
    if weight.is_finite() { format!("weight {weight:.2e}") } else { "a range too short to spill".into() }
}

fn times(count: usize) -> String {
    match count {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{count} times"),
    }
}

fn split_words(kind: SplitKind) -> &'static str {
    match kind {
        SplitKind::Region => "around the blocks where a register is free",
        SplitKind::AroundHint => "around the blocks where its preferred register is free",
        SplitKind::AroundCalleeSaved => "around cold blocks, to spare a callee-saved register,",
        SplitKind::Block => "around its uses in each block",
        SplitKind::Local => "around a run of uses in its block",
        SplitKind::Instruction => "around single instructions",
    }
}
