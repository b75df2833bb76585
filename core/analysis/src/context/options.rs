//! The flags that change what passes do.

/// A register allocator.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Allocator {
    /// `greedy`.
    Greedy,
    /// `regallocfast`.
    Fast,
}

impl std::str::FromStr for Allocator {
    type Err = ();

    fn from_str(name: &str) -> Result<Allocator, ()> {
        match name {
            "greedy" => Ok(Allocator::Greedy),
            "fast" => Ok(Allocator::Fast),
            _ => Err(()),
        }
    }
}

/// A type that a flag's text can be read as.
trait FlagValue: Sized {
    const EXPECTED: &str;

    fn read(text: &str) -> Option<Self>;
}

impl FlagValue for bool {
    const EXPECTED: &str = "true or false";

    fn read(text: &str) -> Option<bool> {
        match text {
            "" | "1" | "true" | "True" | "TRUE" => Some(true),
            "0" | "false" | "False" | "FALSE" => Some(false),
            _ => None,
        }
    }
}

macro_rules! parsed_values {
    ($($value:ty: $expected:literal,)*) => {$(
        impl FlagValue for $value {
            const EXPECTED: &str = $expected;

            fn read(text: &str) -> Option<$value> {
                text.parse().ok()
            }
        }
    )*};
}

parsed_values! {
    u32: "a whole number",
    String: "a name",
    Allocator: "greedy or fast",
}

impl<T: FlagValue> FlagValue for Option<T> {
    const EXPECTED: &str = T::EXPECTED;

    fn read(text: &str) -> Option<Option<T>> {
        T::read(text).map(Some)
    }
}

macro_rules! options {
    ($($(#[doc = $doc:literal])* $flag:literal $field:ident: $value:ty = $default:expr,)*) => {
        /// The settings of a run. Each is one of llc's flags, and has llc's default.
        #[derive(Clone, PartialEq, Eq, Hash, Debug)]
        pub struct Options {
            /// `-O`, from 0 to 3.
            pub opt_level: u8,
            $($(#[doc = $doc])* pub $field: $value,)*
        }

        impl Default for Options {
            fn default() -> Options {
                Options { opt_level: 2, $($field: $default,)* }
            }
        }

        impl Options {
            /// Each flag's name, without dashes, and what it does.
            pub const FLAGS: &[(&str, &str)] = &[$(($flag, concat!($($doc),*)),)*];

            /// Sets a flag from the text after its `=`. Returns `None` for an unknown flag, and what was
            /// expected for a wrong value.
            pub fn set(&mut self, flag: &str, text: &str) -> Option<Result<(), &'static str>> {
                match flag {
                    $($flag => Some(<$value>::read(text).map(|value| self.$field = value).ok_or(<$value>::EXPECTED)),)*
                    _ => None,
                }
            }
        }
    };
}

options! {
    /// Verify each function after every pass.
    "verify-machineinstrs" verify_each: bool = false,
    /// Leave out of the printed MIR what a reader can infer.
    "simplify-mir" simplify_mir: bool = false,
    /// Allow only this many registers of each class. 0 allows all.
    "stress-regalloc" stress_regalloc: u32 = 0,
    /// Leave it to an outer region to restore EXEC where an inner one ends with it.
    "amdgpu-remove-redundant-endcf" remove_redundant_end_cf: bool = true,
    /// The width of a branch's offset field, for deciding which branches are long.
    "amdgpu-s-branch-bits" branch_offset_bits: u32 = 16,
    /// Give each spilled value a stack slot of its own.
    "no-stack-slot-sharing" no_slot_sharing: bool = false,
    /// The allocator of SGPRs.
    "sgpr-regalloc" sgpr_allocator: Option<Allocator> = None,
    /// The allocator of whole-wave VGPRs.
    "wwm-regalloc" wwm_allocator: Option<Allocator> = None,
    /// The allocator of VGPRs and AGPRs.
    "vgpr-regalloc" vgpr_allocator: Option<Allocator> = None,
    /// Spill SGPRs to VGPR lanes rather than to memory.
    "amdgpu-spill-sgpr-to-vgpr" spill_sgpr_to_vgpr: bool = true,
    /// The most VGPRs that the whole-wave round of allocation may use.
    "amdgpu-num-vgprs-for-wwm-alloc" whole_wave_vgprs: u32 = 10,
    /// Allocate the VGPRs that hold spilled SGPRs together with whole-wave values.
    "amdgpu-prealloc-sgpr-spill-vgprs" preallocate_lanes: bool = false,
    /// Spill VGPRs to free AGPRs, and the reverse, rather than to memory.
    "amdgpu-spill-vgpr-to-agpr" spill_vgpr_to_agpr: bool = true,
    /// Let a function whose callers are all known leave callee-saved registers unsaved.
    "enable-ipra" ipra: bool = true,
    /// Emit the call-frame information of later LLVM.
    "emit-cfi" emit_cfi: bool = false,
    /// Mark the memory operands of spills as thread-private, as later LLVM does.
    "mark-thread-private" mark_thread_private: bool = false,
    /// Leave `machine-cp` out of the pipeline.
    "disable-copyprop" disable_copy_propagation: bool = false,
    /// Remove dead instructions after `detect-dead-lanes`.
    "amdgpu-dce-in-ra" dce_in_allocation: bool = true,
    /// Run `rewrite-partial-reg-uses`.
    "amdgpu-enable-rewrite-partial-reg-uses" rewrite_partial_uses: bool = true,
    /// Compute live intervals before `twoaddressinstruction`.
    "early-live-intervals" early_live_intervals: bool = false,
    /// The scheduling strategy, for functions that do not name one.
    "amdgpu-sched-strategy" sched_strategy: Option<String> = None,
    /// Schedule before allocation.
    "enable-misched" enable_scheduler: bool = true,
    /// Do not retry regions of high pressure without clusters.
    "amdgpu-disable-unclustered-high-rp-reschedule" disable_unclustered_stage: bool = false,
    /// Do not retry regions after occupancy has dropped.
    "amdgpu-disable-clustered-low-occupancy-reschedule" disable_low_occupancy_stage: bool = false,
    /// How much more the scheduler values waves than few stalls, from 0 to 100.
    "amdgpu-schedule-metric-bias" schedule_metric_bias: u32 = 10,
    /// Schedule functions that wait for memory for four waves.
    "amdgpu-schedule-relaxed-occupancy" relaxed_occupancy: bool = false,
    /// The most loads in a clause, for functions that do not say.
    "amdgpu-max-memory-clause" max_memory_clause: u32 = 15,
}
