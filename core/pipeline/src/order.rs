//! The order in which llc runs machine passes, those that mird lacks included.

use mird_analysis::context::Allocator;
use mird_analysis::{Options, Round};

/// One place in llc's pipeline.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub name: &'static str,
    pub round: Round,
    /// llc attaches the pass to the one before, so a span that starts or stops after that one takes it along.
    pub is_attached: bool,
}

/// The pass names of llc's pipeline before the part that mird has, for optimized builds.
const SSA_OPTIMIZATIONS: &str = "early-tailduplication opt-phis stack-coloring localstackalloc dead-mi-elimination \
    early-machinelicm machine-cse machine-sink peephole-opt dead-mi-elimination si-fold-operands gcn-dpp-combine \
    si-load-store-opt";
const SDWA_PEEPHOLE: &str = "si-peephole-sdwa early-machinelicm machine-cse si-fold-operands";
const EMISSION: &str = "machine-latecleanup branch-folder tailduplication machine-cp postrapseudos \
    si-shrink-instructions si-post-ra-bundler postmisched block-placement gcn-create-vopd si-memory-legalizer \
    si-insert-waitcnts si-mode-register si-insert-hard-clauses si-late-branch-lowering si-pre-emit-peephole \
    post-RA-hazard-rec amdgpu-insert-delay-alu branch-relaxation livedebugvalues";

struct Order {
    slots: Vec<Slot>,
    round: Round,
}

impl Order {
    /// Appends passes. A `+` before a name attaches it.
    fn add(&mut self, names: &'static str) -> &mut Order {
        for word in names.split_whitespace() {
            let name = word.trim_start_matches('+');
            self.slots.push(Slot { name, round: self.round, is_attached: name != word });
        }
        self
    }

    fn add_if(&mut self, condition: bool, names: &'static str) -> &mut Order {
        self.add(if condition { names } else { "" })
    }

    fn allocate(&mut self, round: Round, chosen: Option<Allocator>, default: Allocator) -> &mut Order {
        self.round = round;
        self.add(if chosen.unwrap_or(default) == Allocator::Greedy { "greedy" } else { "regallocfast" })
    }
}

/// llc's machine passes for these options, from instruction selection on.
pub(crate) fn order(options: &Options) -> Vec<Slot> {
    let mut order = Order { slots: Vec::new(), round: Round::All };
    order.add("irtranslator legalizer regbankselect instruction-select amdgpu-isel si-fix-sgpr-copies finalize-isel");
    if options.opt_level == 0 {
        unoptimized(&mut order, options);
    } else {
        optimized(&mut order, options);
    }
    order.add("prologepilog").add(EMISSION);
    order.slots
}

fn unoptimized(order: &mut Order, options: &Options) {
    order
        .add("localstackalloc phi-node-elimination +si-lower-control-flow twoaddressinstruction +si-wqm")
        .add("amdgpu-pre-ra-long-branch-reg")
        .allocate(Round::Scalar, options.sgpr_allocator, Allocator::Fast)
        .add("si-lower-sgpr-spills si-pre-allocate-wwm-regs")
        .allocate(Round::WholeWave, options.wwm_allocator, Allocator::Fast)
        .add("si-lower-wwm-copies amdgpu-reserve-wwm-regs")
        .allocate(Round::Vector, options.vgpr_allocator, Allocator::Fast)
        .add("si-fix-vgpr-copies removeredundantdebugvalues fixup-statepoint-caller-saved");
}

fn optimized(order: &mut Order, options: &Options) {
    let above_o1 = options.opt_level > 1;
    order
        .add(SSA_OPTIMIZATIONS)
        .add_if(above_o1, SDWA_PEEPHOLE)
        .add("dead-mi-elimination si-shrink-instructions amdgpu-prepare-agpr-alloc detect-dead-lanes")
        .add_if(options.dce_in_allocation, "+dead-mi-elimination")
        .add("init-undef processimpdefs unreachable-mbb-elimination livevars +si-opt-vgpr-liverange")
        .add("phi-node-elimination +si-lower-control-flow")
        .add_if(options.early_live_intervals, "liveintervals")
        .add("twoaddressinstruction register-coalescer rename-independent-subregs")
        .add_if(options.rewrite_partial_uses, "+rewrite-partial-reg-uses")
        .add("machine-scheduler")
        .add_if(above_o1, "+amdgpu-pre-ra-optimizations")
        .add("+si-wqm +si-optimize-exec-masking-pre-ra")
        .add_if(above_o1, "+si-form-memory-clauses")
        .add("amdgpu-pre-ra-long-branch-reg")
        .allocate(Round::Scalar, options.sgpr_allocator, Allocator::Greedy)
        .add("virtregrewriter stack-slot-coloring si-lower-sgpr-spills si-pre-allocate-wwm-regs")
        .allocate(Round::WholeWave, options.wwm_allocator, Allocator::Greedy)
        .add("si-lower-wwm-copies virtregrewriter amdgpu-reserve-wwm-regs")
        .allocate(Round::Vector, options.vgpr_allocator, Allocator::Greedy)
        .add("amdgpu-nsa-reassign amdgpu-rewrite-agpr-copy-mfma virtregrewriter amdgpu-mark-last-scratch-load")
        .add("stack-slot-coloring")
        .add_if(!options.disable_copy_propagation, "machine-cp")
        .add("machinelicm si-fix-vgpr-copies si-optimize-exec-masking removeredundantdebugvalues")
        .add("fixup-statepoint-caller-saved postra-machine-sink shrink-wrap");
}
