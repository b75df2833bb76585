//! Every pass that mird runs natively.

use mird_analysis::{Context, Keep, PassResult};
use mird_mir::{Function, Properties};
use mird_regalloc::cleanup;

/// The passes, by stage.
pub static PASSES: &[Pass] = &[
    // Instruction selection
    Pass::new("irtranslator", mird_isel::translate).generic(),
    // SSA form
    Pass::new("gcn-dpp-combine", mird_ssa::dpp_combine::run).keeps(Keep::CFG).needs(Properties::IS_SSA).optimization(),
    Pass::new("detect-dead-lanes", mird_ssa::dead_lanes::run).keeps(Keep::CFG),
    Pass::new("dead-mi-elimination", mird_ssa::dead_code::run).keeps(Keep::CFG).optimization().generic(),
    // On this target an undefined input may share a register with an early-clobber result.
    Pass::new("init-undef", nothing).keeps(Keep::CFG),
    Pass::new("processimpdefs", mird_ssa::implicit_defs::run).keeps(Keep::CFG).needs(Properties::IS_SSA),
    Pass::new("unreachable-mbb-elimination", mird_ssa::unreachable_blocks::run).keeps(Keep::CFG).generic(),
    Pass::new("livevars", mird_ssa::live_variables::run).keeps(Keep::all()).needs(Properties::IS_SSA),
    Pass::new("si-opt-vgpr-liverange", mird_ssa::vector_live_range::run)
        .keeps(Keep::CFG.union(Keep::LIVE_VARIABLES))
        .needs(Properties::IS_SSA)
        .clears(Properties::NO_PHIS),
    // Leaving SSA form
    Pass::new("phi-node-elimination", mird_ssa::phi_elimination::run)
        .keeps(Keep::CFG.union(Keep::LIVE_VARIABLES).union(Keep::INTERVALS))
        .clears(Properties::IS_SSA)
        .sets(Properties::NO_PHIS),
    Pass::new("si-lower-control-flow", mird_ssa::control_flow::run)
        .keeps(Keep::CFG.union(Keep::LIVE_VARIABLES).union(Keep::INTERVALS)),
    Pass::new("twoaddressinstruction", mird_ssa::two_address::run)
        .keeps(Keep::CFG.union(Keep::INTERVALS))
        .clears(Properties::IS_SSA)
        .sets(Properties::TIED_OPERANDS_REWRITTEN),
    // Coalescing
    Pass::new("register-coalescer", mird_ssa::coalescer::run)
        .keeps(Keep::CFG.union(Keep::INTERVALS))
        .clears(Properties::IS_SSA),
    Pass::new("rename-independent-subregs", mird_ssa::independent_lanes::run).keeps(Keep::CFG.union(Keep::INTERVALS)),
    Pass::new("rewrite-partial-reg-uses", mird_ssa::partial_registers::run).keeps(Keep::CFG.union(Keep::INTERVALS)),
    // Scheduling
    Pass::new("machine-scheduler", mird_schedule::stages::run).keeps(Keep::CFG).keeps(Keep::INTERVALS).optimization(),
    Pass::new("si-form-memory-clauses", mird_schedule::clauses::run)
        .keeps(Keep::all())
        .clears(Properties::IS_SSA)
        .optimization(),
    // Before allocation
    Pass::new("amdgpu-pre-ra-optimizations", mird_ssa::pre_allocation::run).keeps(Keep::all()).optimization(),
    Pass::new("si-wqm", mird_ssa::whole_quad::run)
        .keeps(Keep::DOMINATORS.union(Keep::INTERVALS))
        .clears(Properties::IS_SSA),
    Pass::new("si-optimize-exec-masking-pre-ra", mird_ssa::exec_masks::run).keeps(Keep::all()).optimization(),
    Pass::new("amdgpu-pre-ra-long-branch-reg", mird_ssa::long_branch::run).keeps(Keep::all()),
    // Fast allocation and whole-wave registers
    Pass::new("regallocfast", mird_regalloc::fast::run)
        .keeps(Keep::CFG)
        .needs(Properties::NO_PHIS)
        .clears(Properties::IS_SSA),
    Pass::new("si-lower-sgpr-spills", mird_regalloc::sgpr_spills::run)
        .keeps(Keep::all())
        .clears(Properties::IS_SSA)
        .clears(Properties::NO_VREGS),
    Pass::new("si-pre-allocate-wwm-regs", mird_regalloc::whole_wave::preallocate::run).keeps(Keep::all()),
    Pass::new("si-lower-wwm-copies", mird_regalloc::whole_wave::copies::run).keeps(Keep::all()),
    Pass::new("amdgpu-reserve-wwm-regs", mird_regalloc::whole_wave::reserve::run).keeps(Keep::all()),
    Pass::new("si-fix-vgpr-copies", mird_regalloc::vgpr_copies::run).keeps(Keep::all()),
    Pass::new("removeredundantdebugvalues", mird_regalloc::redundant_debug_values::run).keeps(Keep::CFG),
    Pass::new("fixup-statepoint-caller-saved", nothing).keeps(Keep::CFG),
    // Greedy allocation
    Pass::new("greedy", mird_regalloc::greedy::run)
        .keeps(Keep::all().difference(Keep::LIVE_VARIABLES))
        .needs(Properties::NO_PHIS)
        .clears(Properties::IS_SSA),
    Pass::new("virtregrewriter", mird_regalloc::rewriter::run)
        .keeps(Keep::CFG.union(Keep::INTERVALS).union(Keep::LIVE_STACKS).union(Keep::DEBUG_VARIABLES)),
    // Between and after the rounds
    Pass::new("amdgpu-nsa-reassign", mird_regalloc::sequential_addresses::run).keeps(Keep::all()),
    Pass::new("amdgpu-rewrite-agpr-copy-mfma", mird_regalloc::accumulator_copies::run)
        .keeps(Keep::all())
        .optimization(),
    Pass::new("amdgpu-mark-last-scratch-load", mird_regalloc::last_scratch_load::run).keeps(Keep::all()).optimization(),
    Pass::new("stack-slot-coloring", mird_regalloc::slot_coloring::run)
        .keeps(Keep::CFG.union(Keep::INTERVALS).union(Keep::DEBUG_VARIABLES))
        .optimization(),
    // Clean-up after allocation
    Pass::new("machine-cp", cleanup::copies::run).optimization().needs(Properties::NO_VREGS).keeps(Keep::CFG),
    Pass::new("machinelicm", cleanup::hoist::run).optimization().needs(Properties::NO_VREGS),
    Pass::new("si-optimize-exec-masking", cleanup::exec_masking::run).optimization().keeps(Keep::CFG),
    Pass::new("postra-machine-sink", cleanup::sink::run).optimization().needs(Properties::NO_VREGS).keeps(Keep::CFG),
    // The frame
    // The prologue of this target always stays in the entry block.
    Pass::new("shrink-wrap", nothing).keeps(Keep::all()),
    Pass::new("prologepilog", mird_frame::prolog_epilog::run).keeps(Keep::CFG),
    // Analyses and checks
    Pass::new("slotindexes", mird_analysis::live::compute_indexes).keeps(Keep::all()).generic(),
    Pass::new("liveintervals", mird_analysis::live::compute_intervals).keeps(Keep::all()).generic(),
    Pass::new("none", nothing).keeps(Keep::all()).generic(),
    Pass::new("machineverifier", mird_analysis::verify::run).keeps(Keep::all()).generic(),
];

/// For a pass that has nothing to do on this target.
fn nothing(_: &mut Function, _: &mut Context) -> PassResult {
    Ok(())
}

/// A pass, and what the runner must know about it.
#[derive(Clone, Copy)]
pub struct Pass {
    /// llc's name for it.
    pub name: &'static str,
    pub(crate) run: fn(&mut Function, &mut Context) -> PassResult,
    pub(crate) keeps: Keep,
    pub(crate) needs: Properties,
    pub(crate) sets: Properties,
    pub(crate) clears: Properties,
    pub(crate) is_optimization: bool,
    pub(crate) takes_generic: bool,
}

impl Pass {
    const fn new(name: &'static str, run: fn(&mut Function, &mut Context) -> PassResult) -> Pass {
        let none = Properties::empty();
        Pass {
            name,
            run,
            keeps: Keep::empty(),
            needs: none,
            sets: none,
            clears: none,
            is_optimization: false,
            takes_generic: false,
        }
    }

    /// Adds to the analyses that outlive the pass, whether or not it changes anything.
    const fn keeps(self, analyses: Keep) -> Pass {
        Pass { keeps: self.keeps.union(analyses), ..self }
    }

    /// A function without this property is refused.
    const fn needs(self, property: Properties) -> Pass {
        Pass { needs: self.needs.union(property), ..self }
    }

    /// The function has this property afterwards.
    const fn sets(self, property: Properties) -> Pass {
        Pass { sets: self.sets.union(property), ..self }
    }

    /// The function loses this property before the pass starts.
    const fn clears(self, property: Properties) -> Pass {
        Pass { clears: self.clears.union(property), ..self }
    }

    /// The pass leaves `optnone` functions alone.
    const fn optimization(self) -> Pass {
        Pass { is_optimization: true, ..self }
    }

    /// The pass can deal with registers that have no class.
    const fn generic(self) -> Pass {
        Pass { takes_generic: true, ..self }
    }

    /// The native pass of this name.
    pub fn named(name: &str) -> Option<&'static Pass> {
        PASSES.iter().find(|pass| pass.name == name)
    }
}
