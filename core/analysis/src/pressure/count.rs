//! The numbers that describe pressure at one point.

use mird_mir::Function;
use mird_target::{LaneMask, RegClass, Subtarget};

/// The register file that a value is counted in. One that may be in either vector file is [`Bank::Either`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Bank {
    Sgpr,
    Vgpr,
    Agpr,
    Either,
}

impl Bank {
    /// Where values of a class are counted.
    #[inline]
    pub fn of(class: RegClass) -> Bank {
        match class {
            _ if class.is_sgpr() => Bank::Sgpr,
            _ if class.is_agpr() => Bank::Agpr,
            _ if class.is_av() => Bank::Either,
            _ => Bank::Vgpr,
        }
    }
}

/// Live dwords in each bank, and the full size of the tuples that they are part of.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Pressure {
    dwords: [u32; 4],
    tuples: [u32; 4],
}

impl Pressure {
    /// Accounts for a register of `class` whose live lanes grow or shrink from `old` to `new`.
    #[inline]
    pub fn change(&mut self, class: RegClass, old: LaneMask, new: LaneMask) {
        let growth = new.dwords() as i32 - old.dwords() as i32;
        if growth == 0 {
            return;
        }
        let bank = Bank::of(class) as usize;
        self.dwords[bank] = self.dwords[bank].saturating_add_signed(growth);
        if class.size_in_bits() != 32 && (old.is_empty() || new.is_empty()) {
            self.tuples[bank] = self.tuples[bank].saturating_add_signed(growth.signum() * class.weight() as i32);
        }
    }

    #[inline]
    fn combine(self, other: Pressure, pick: impl Fn(u32, u32) -> u32) -> Pressure {
        Pressure {
            dwords: std::array::from_fn(|bank| pick(self.dwords[bank], other.dwords[bank])),
            tuples: std::array::from_fn(|bank| pick(self.tuples[bank], other.tuples[bank])),
        }
    }

    /// The larger of the two in each count.
    #[inline]
    pub fn max(self, other: Pressure) -> Pressure {
        self.combine(other, u32::max)
    }

    /// SGPRs.
    pub fn sgprs(&self) -> u32 {
        self.dwords[Bank::Sgpr as usize]
    }

    /// VGPRs, with the values that may be in either vector file.
    pub fn vgprs(&self) -> u32 {
        self.dwords[Bank::Vgpr as usize] + self.dwords[Bank::Either as usize]
    }

    /// AGPRs.
    pub fn agprs(&self) -> u32 {
        self.dwords[Bank::Agpr as usize]
    }

    /// The count of the fuller vector file. `amdgpu-print-rp` shows this as VGPRs.
    pub fn fuller_vector_file(&self) -> u32 {
        self.vgprs().max(self.agprs())
    }

    /// The vector registers that limit occupancy: both kinds together where they share a file.
    pub fn vector_regs(&self, subtarget: &Subtarget) -> u32 {
        subtarget.combined_vgprs(self.vgprs(), self.agprs())
    }

    /// The weight of the live SGPR tuples.
    pub fn sgpr_tuples(&self) -> u32 {
        self.tuples[Bank::Sgpr as usize]
    }

    /// The weight of the live tuples in the vector file that has more.
    pub fn vector_tuples(&self) -> u32 {
        let [_, vgprs, agprs, either] = self.tuples;
        (vgprs + either).max(agprs)
    }

    /// The waves that the SGPRs allow, and those that the vector registers do.
    pub fn occupancy_by_file(&self, f: &Function) -> (u32, u32) {
        let subtarget = &f.subtarget;
        let vector = subtarget.occupancy_with_vgprs(self.vector_regs(subtarget), f.info.dynamic_vgpr_block_size);
        (subtarget.occupancy_with_sgprs(self.sgprs()), vector)
    }

    /// The waves that fit if each needs this many registers.
    pub fn occupancy(&self, f: &Function) -> u32 {
        let (scalar, vector) = self.occupancy_by_file(f);
        scalar.min(vector)
    }
}

impl std::ops::Add for Pressure {
    type Output = Pressure;

    fn add(self, other: Pressure) -> Pressure {
        self.combine(other, u32::saturating_add)
    }
}
