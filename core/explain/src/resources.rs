//! Adds what callees take to a function's own usage, and works out its occupancy.

use std::collections::HashMap;

use mird_report::{Limiter, NextWave, RegisterCounts, Resources};
use serde::{Deserialize, Serialize};

use crate::Usage;
use crate::usage::Allowance;

/// The registers and stack that running some code takes.
#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Demand {
    pub(crate) registers: RegisterCounts,
    pub(crate) uses_vcc: bool,
    pub(crate) uses_flat_scratch: bool,
    pub(crate) scratch_bytes: u64,
    pub(crate) has_dynamic_stack: bool,
}

impl Demand {
    /// What it takes to run either.
    fn or(self, other: Demand) -> Demand {
        Demand {
            registers: self.registers.max(other.registers),
            uses_vcc: self.uses_vcc || other.uses_vcc,
            uses_flat_scratch: self.uses_flat_scratch || other.uses_flat_scratch,
            scratch_bytes: self.scratch_bytes.max(other.scratch_bytes),
            has_dynamic_stack: self.has_dynamic_stack || other.has_dynamic_stack,
        }
    }
}

/// For each function, what the functions that it calls take. A callee that `functions` lacks takes nothing.
///
/// As in llc, a call that cannot be followed, or that closes a cycle, may take the most registers of any
/// callable function, and no stack.
pub fn inherited_demand<'a>(functions: &[(&'a str, &Usage)]) -> HashMap<&'a str, Demand> {
    let index: HashMap<&str, usize> = functions.iter().enumerate().map(|(index, (name, _))| (*name, index)).collect();
    let callable = functions.iter().filter(|(_, usage)| !usage.is_entry);
    let any = Demand {
        registers: callable.fold(RegisterCounts::default(), |most, (_, usage)| most.max(usage.own.registers)),
        ..Demand::default()
    };
    let callees =
        |function: usize| functions[function].1.calls.callees.iter().filter_map(|name| index.get(&**name).copied());
    let mut inherited: Vec<Option<Demand>> = vec![None; functions.len()];
    for function in mird_pipeline::callees_first(functions.len(), callees) {
        let of_callee = |callee: usize| match inherited[callee] {
            Some(demand) => functions[callee].1.total(demand),
            None if callee == function => Demand::default(),
            None => any,
        };
        let unknown = if functions[function].1.calls.has_unknown { any } else { Demand::default() };
        inherited[function] = Some(callees(function).map(of_callee).fold(unknown, Demand::or));
    }
    functions.iter().zip(inherited).map(|((name, _), demand)| (*name, demand.unwrap_or_default())).collect()
}

impl Usage {
    fn total(&self, inherited: Demand) -> Demand {
        let scratch_bytes =
            self.own.scratch_bytes.saturating_add(inherited.scratch_bytes.max(self.assumed_callee_bytes));
        Demand { scratch_bytes, ..self.own.or(inherited) }
    }

    /// The function's resources, given what its callees take.
    pub fn resources(&self, inherited: Demand) -> Resources {
        let (total, capacity) = (self.total(inherited), &self.capacity);
        let mut used = if self.is_entry { total.registers.max(self.preloaded) } else { total.registers };
        used.sgprs += capacity.extra_sgprs[usize::from(total.uses_flat_scratch)][usize::from(total.uses_vcc)];
        used.sgprs = capacity.fixed_sgprs.filter(|_| self.is_entry).unwrap_or(used.sgprs);
        let vector_regs = match used.agprs {
            1.. if capacity.shares_vector_file => used.vgprs.next_multiple_of(4) + used.agprs,
            _ => used.vgprs.max(used.agprs),
        };
        let waves_if = |fits: &dyn Fn(&Allowance) -> bool| {
            capacity.by_waves.iter().take_while(|allowance| fits(allowance)).count().max(1) as u32
        };
        let max_occupancy = capacity.by_waves.len() as u32;
        // Of equal limits the first is named: the one that no tuning of the code can lift.
        let limits = [
            (max_occupancy, Limiter::Hardware),
            (capacity.waves_by_group.0, Limiter::WorkGroupSize),
            (capacity.waves_by_group.1, Limiter::Lds),
            (capacity.waves_by_request, Limiter::WavesPerEu),
            (waves_if(&|allowance| vector_regs <= allowance.vector_regs), Limiter::Vgprs),
            (waves_if(&|allowance| used.sgprs <= allowance.sgprs), Limiter::Sgprs),
        ];
        let (occupancy, limiter) = limits.into_iter().min_by_key(|(waves, _)| *waves).unwrap_or_default();
        let can_gain = matches!(limiter, Limiter::Lds | Limiter::Vgprs | Limiter::Sgprs);
        let next_wave = capacity.by_waves.get(occupancy as usize).filter(|_| can_gain).map(|allowance| NextWave {
            occupancy: occupancy + 1,
            vgprs: vector_regs.saturating_sub(allowance.vector_regs),
            sgprs: used.sgprs.saturating_sub(allowance.sgprs),
            lds_bytes: self.lds_bytes.saturating_sub(allowance.lds_bytes),
        });
        Resources {
            is_entry: self.is_entry,
            used,
            vgpr_spills: self.vgpr_spills,
            sgpr_spills: self.sgpr_spills,
            scratch_bytes: total.scratch_bytes,
            has_dynamic_stack: total.has_dynamic_stack,
            lds_bytes: self.lds_bytes,
            occupancy,
            max_occupancy,
            limiter,
            next_wave,
            budget: self.budget,
            budget_set_by: self.budget_set_by.clone(),
        }
    }
}
