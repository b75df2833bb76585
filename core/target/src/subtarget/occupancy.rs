//! Register and LDS budgets, and how many waves each lets an execution unit (EU) hold.
//!
//! `dynamic_block` is a function's dynamic VGPR block size, or 0 if its VGPRs are allocated at launch.

use crate::{Feature, Generation, Subtarget};

/// SGPRs that a trap handler takes from each wave.
const TRAP_SGPRS: u32 = 16;
/// The SGPR count that every kernel must declare on processors with the initialization bug.
const INIT_BUG_SGPRS: u32 = 96;
/// Blocks that a wave with dynamic VGPRs can have.
const DYNAMIC_BLOCKS: u32 = 8;

fn round_down(value: u32, granule: u32) -> u32 {
    value - value % granule
}

impl Subtarget {
    /// The most waves that an EU holds.
    pub fn max_waves_per_eu(&self) -> u32 {
        match self.generation {
            _ if self.has_gfx90a_insts() => 8,
            generation if generation < Generation::Gfx10 => 10,
            _ if self.has_gfx10_3_insts() => 16,
            _ => 20,
        }
    }

    /// The EUs that share a workgroup's LDS.
    pub fn eus_per_cu(&self) -> u32 {
        let half = self.generation >= Generation::Gfx10 && self.has(Feature::CuMode) && !self.has_gfx1250_insts();
        if half { 2 } else { 4 }
    }

    /// The most work-items in a workgroup.
    pub fn max_flat_work_group_size(&self) -> u32 {
        1024
    }

    /// The LDS that one workgroup can address, in bytes.
    pub fn addressable_lds_size(&self) -> u32 {
        let sizes = [
            (Feature::AddressableLocalMemorySize327680, 327_680),
            (Feature::AddressableLocalMemorySize163840, 163_840),
            (Feature::AddressableLocalMemorySize65536, 65_536),
        ];
        sizes.iter().find(|entry| self.has(entry.0)).map_or(32_768, |entry| entry.1)
    }

    /// The LDS that resident workgroups share, in bytes.
    pub fn lds_size(&self) -> u32 {
        self.addressable_lds_size() << u32::from(self.pairs_compute_units())
    }

    /// The waves in a workgroup of this many work-items.
    pub fn waves_per_work_group(&self, group_size: u32) -> u32 {
        group_size.div_ceil(self.wave_size())
    }

    /// The waves that each EU must hold for such a workgroup to fit.
    pub fn waves_per_eu_for_work_group(&self, group_size: u32) -> u32 {
        self.waves_per_work_group(group_size).div_ceil(self.eus_per_cu())
    }

    /// The most such workgroups that can be resident together.
    pub fn max_work_groups_per_cu(&self, group_size: u32) -> u32 {
        let slots = self.max_waves_per_eu() * self.eus_per_cu();
        let barriers = if self.pairs_compute_units() { 32 } else { 16 };
        match self.waves_per_work_group(group_size) {
            // A single wave needs no barrier.
            0 | 1 => slots,
            waves => (slots / waves).min(barriers),
        }
    }

    /// The most LDS that each such workgroup may use if an EU is to hold `waves` waves.
    pub fn max_lds_for_waves(&self, waves: u32, group_size: u32) -> u32 {
        let groups = waves * self.eus_per_cu() / self.waves_per_work_group(group_size).max(1);
        self.lds_size() / groups.max(1)
    }

    /// The least and the greatest occupancy over a range of workgroup sizes, when each group uses `lds_bytes`.
    pub fn occupancy_with_work_group_sizes(&self, lds_bytes: u32, (smallest, largest): (u32, u32)) -> (u32, u32) {
        let lds_groups = self.lds_size() / lds_bytes.max(1);
        let resident = |size| (self.max_work_groups_per_cu(size).min(lds_groups), self.waves_per_work_group(size));
        let ((most_groups, fewest_waves), (fewest_groups, most_waves)) = (resident(smallest), resident(largest));
        if most_groups == 0 || fewest_groups == 0 {
            return (1, 1);
        }
        let (eus, limit) = (self.eus_per_cu(), self.max_waves_per_eu());
        let (of_largest, of_smallest) = (fewest_groups * most_waves, most_groups * fewest_waves);
        let (low, high) = if of_largest >= of_smallest {
            (of_smallest, of_largest)
        } else {
            // A size inside the range may fit as many groups as the one at its end, with fewer or more waves each.
            let (slots, spread) = (limit * eus, most_waves.saturating_sub(fewest_waves));
            let shrink = most_waves.saturating_sub(slots.div_ceil(fewest_groups + 1)).min(spread);
            let grow = (slots.saturating_sub(of_smallest) / most_groups).min(spread);
            (of_largest - fewest_groups * shrink, of_smallest + most_groups * grow)
        };
        ((low / eus).clamp(1, limit), high.div_ceil(eus).clamp(1, limit))
    }

    /// The SGPRs of an EU.
    pub fn total_sgprs(&self) -> u32 {
        if self.major() >= 8 { 800 } else { 512 }
    }

    /// The numbered SGPRs that a wave can name.
    pub fn addressable_sgprs(&self) -> u32 {
        match self.major() {
            _ if self.has(Feature::SgprInitBug) => INIT_BUG_SGPRS,
            10.. => 106,
            8.. => 102,
            _ => 104,
        }
    }

    /// The unit in which waves get SGPRs.
    pub fn sgpr_alloc_granule(&self) -> u32 {
        match self.major() {
            10.. => self.addressable_sgprs(),
            8.. => 16,
            _ => 8,
        }
    }

    /// The unit in which a kernel descriptor counts SGPRs.
    pub fn sgpr_encoding_granule(&self) -> u32 {
        8
    }

    /// The fewest SGPRs that rule out more than `waves` waves; 0 if no number does.
    pub fn min_sgprs(&self, waves: u32) -> u32 {
        if self.major() >= 10 || waves >= self.max_waves_per_eu() {
            return 0;
        }
        (self.sgpr_share(waves + 1) + 1).min(self.addressable_sgprs())
    }

    /// The most SGPRs that allow `waves` waves. Unless `addressable`, the special ones past the last number count too.
    pub fn max_sgprs(&self, waves: u32, addressable: bool) -> u32 {
        match self.major() {
            10.. if addressable => self.addressable_sgprs(),
            10.. => 108,
            8.. if !addressable => self.sgpr_share(waves).min(112),
            _ => self.sgpr_share(waves).min(self.addressable_sgprs()),
        }
    }

    /// The SGPRs that allocation sets aside for `$vcc`, `$flat_scr` and `$xnack_mask`.
    pub fn reserved_sgprs(&self, uses_flat_scratch: bool) -> u32 {
        let flat_scratch = uses_flat_scratch || self.has_architected_flat_scratch();
        match self.generation {
            Generation::Gfx10 | Generation::Gfx11 | Generation::Gfx12 => 2,
            Generation::VolcanicIslands | Generation::Gfx9 if flat_scratch => 6,
            Generation::SeaIslands if flat_scratch => 4,
            _ if self.xnack_enabled() => 4,
            _ => 2,
        }
    }

    /// The SGPRs that a finished function is charged for the special registers that it uses.
    pub fn extra_sgprs(&self, uses_vcc: bool, uses_flat_scratch: bool, uses_xnack: bool) -> u32 {
        match self.major() {
            8 | 9 if uses_flat_scratch || self.has_architected_flat_scratch() => 6,
            8 | 9 if uses_xnack => 4,
            ..8 if uses_flat_scratch => 4,
            _ => 2 * u32::from(uses_vcc),
        }
    }

    /// The waves that fit if each uses this many SGPRs.
    pub fn occupancy_with_sgprs(&self, sgprs: u32) -> u32 {
        let steps: &[u32] = match self.generation {
            Generation::SouthernIslands | Generation::SeaIslands => &[48, 56, 64, 72, 80],
            Generation::VolcanicIslands | Generation::Gfx9 => &[80, 88, 100],
            _ => return self.max_waves_per_eu(),
        };
        10 - steps.partition_point(|&step| step < sgprs) as u32
    }

    /// The VGPRs of an EU, for one lane of this wave size.
    pub fn total_vgprs(&self) -> u32 {
        match self.generation {
            _ if self.has_gfx90a_insts() => 512,
            generation if generation < Generation::Gfx10 => 256,
            _ if self.has(Feature::Allocate15xvgprs) => self.doubled_in_wave32(768),
            _ => self.doubled_in_wave32(512),
        }
    }

    /// The VGPRs that a wave can name, without AGPRs.
    pub fn addressable_arch_vgprs(&self) -> u32 {
        if self.has(Feature::AddressableVgprs1024) { self.doubled_in_wave32(512) } else { 256 }
    }

    /// The vector registers that a wave can have, with the AGPRs where the two share a file.
    pub fn addressable_vgprs(&self, dynamic_block: u32) -> u32 {
        match dynamic_block {
            _ if self.has_gfx90a_insts() => 512,
            0 => self.addressable_arch_vgprs(),
            block => DYNAMIC_BLOCKS * block,
        }
    }

    /// The unit in which waves get VGPRs.
    pub fn vgpr_alloc_granule(&self, dynamic_block: u32) -> u32 {
        match dynamic_block {
            _ if self.has_gfx90a_insts() => 8,
            0 if self.has(Feature::Allocate15xvgprs) => self.doubled_in_wave32(12),
            0 if self.has_gfx10_3_insts() => self.doubled_in_wave32(8),
            0 => self.doubled_in_wave32(4),
            block => block,
        }
    }

    /// The unit in which a kernel descriptor counts VGPRs.
    pub fn vgpr_encoding_granule(&self) -> u32 {
        if self.has_gfx90a_insts() {
            8
        } else {
            self.doubled_in_wave32(if self.has(Feature::AddressableVgprs1024) { 8 } else { 4 })
        }
    }

    /// What a function with these VGPRs and AGPRs is charged: in a shared file the AGPRs follow, aligned to 4.
    pub fn combined_vgprs(&self, vgprs: u32, agprs: u32) -> u32 {
        if self.has_gfx90a_insts() && agprs > 0 { vgprs.next_multiple_of(4) + agprs } else { vgprs.max(agprs) }
    }

    /// The fewest VGPRs that rule out more than `waves` waves; 0 if no number does.
    pub fn min_vgprs(&self, waves: u32, dynamic_block: u32) -> u32 {
        let share = |waves| self.vgpr_share(waves, dynamic_block);
        let addressable = self.addressable_vgprs(dynamic_block);
        let saturated = |waves| waves >= self.max_waves_per_eu() || share(waves) == share(self.max_waves_per_eu());
        // Even a wave with every register leaves room for this many.
        let reachable = waves.max(self.occupancy_with_vgprs(addressable, dynamic_block));
        if saturated(waves) || saturated(reachable) {
            return 0;
        }
        let below = (share(reachable) - self.vgpr_alloc_granule(dynamic_block)).min(share(reachable + 1));
        (below + 1).min(addressable)
    }

    /// The most VGPRs that allow `waves` waves.
    pub fn max_vgprs(&self, waves: u32, dynamic_block: u32) -> u32 {
        self.vgpr_share(waves, dynamic_block).min(self.addressable_vgprs(dynamic_block))
    }

    /// The waves that fit if each uses this many VGPRs.
    pub fn occupancy_with_vgprs(&self, vgprs: u32, dynamic_block: u32) -> u32 {
        let granule = self.vgpr_alloc_granule(dynamic_block);
        if vgprs < granule {
            return self.max_waves_per_eu();
        }
        (self.total_vgprs() / granule / vgprs.div_ceil(granule)).clamp(1, self.max_waves_per_eu())
    }

    fn sgpr_share(&self, waves: u32) -> u32 {
        let trap = if self.has(Feature::TrapHandler) { TRAP_SGPRS } else { 0 };
        round_down((self.total_sgprs() / waves.max(1)).saturating_sub(trap), self.sgpr_alloc_granule())
    }

    fn vgpr_share(&self, waves: u32, dynamic_block: u32) -> u32 {
        round_down(self.total_vgprs() / waves.max(1), self.vgpr_alloc_granule(dynamic_block))
    }

    /// A register holds half as many lanes in wave32, so the same storage gives twice as many.
    fn doubled_in_wave32(&self, count: u32) -> u32 {
        count << u32::from(self.has(Feature::WavefrontSize32))
    }

    /// Whether a workgroup runs on a pair of compute units.
    fn pairs_compute_units(&self) -> bool {
        self.generation >= Generation::Gfx10 && !self.has(Feature::CuMode)
    }

    fn major(&self) -> u16 {
        self.isa_version()[0]
    }
}
