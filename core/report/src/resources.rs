//! What a function takes of the hardware.

use crate::RegisterCounts;

data! {
    /// What keeps more waves from running at once.
    #[derive(Copy, Eq)]
    pub enum Limiter {
        /// Nothing: this is the hardware's most.
        #[default]
        Hardware,
        /// Vector and accumulation registers.
        Vgprs,
        /// Scalar registers.
        Sgprs,
        /// Local data share.
        Lds,
        /// The size of a work-group.
        WorkGroupSize,
        /// The most that `amdgpu-waves-per-eu` allows.
        WavesPerEu,
    }

    /// The registers, memory and occupancy of one function, with its callees counted.
    pub struct Resources {
        /// Whether the hardware starts it, as a kernel or a shader.
        pub is_entry: bool,
        /// The registers as llc reports them. SGPRs include VCC and the other special ones.
        #[serde(flatten)]
        pub used: RegisterCounts,
        /// VGPRs and AGPRs that its own spill code stores.
        pub vgpr_spills: u32,
        /// SGPRs that its own spill code stores.
        pub sgpr_spills: u32,
        /// Scratch bytes for each lane, along the deepest chain of calls.
        pub scratch_bytes: u64,
        /// Whether recursion, an indirect call or `alloca` can take more than that.
        pub has_dynamic_stack: bool,
        /// LDS bytes for each work-group.
        pub lds_bytes: u32,
        /// Waves for each SIMD.
        pub occupancy: u32,
        /// The most waves that a SIMD of this hardware holds.
        pub max_occupancy: u32,
        /// What keeps occupancy from being higher.
        pub limiter: Limiter,
        /// What must go to gain a wave, if that can be had.
        pub next_wave: Option<NextWave>,
        /// The registers that the allocator may use.
        pub budget: RegisterCounts,
        /// The attribute that set the VGPR budget, with its value, or `default`.
        pub budget_set_by: String,
    }

    /// What a function must give up to run more waves.
    pub struct NextWave {
        /// The occupancy that it would then have.
        pub occupancy: u32,
        /// Vector registers that must go.
        pub vgprs: u32,
        /// Scalar registers that must go.
        pub sgprs: u32,
        /// LDS bytes that must go.
        pub lds_bytes: u32,
    }
}

impl Limiter {
    /// The limiter in words.
    pub fn name(self) -> &'static str {
        ["the hardware", "VGPRs", "SGPRs", "LDS", "the work-group size", "amdgpu-waves-per-eu"][self as usize]
    }
}
