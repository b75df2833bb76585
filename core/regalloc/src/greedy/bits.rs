//! Sets of up to 256 neighbouring registers.

use std::array::from_fn;
use std::ops::{BitOr, BitOrAssign, Sub};

use mird_target::{PhysReg, RegFile};

/// How many planes there are. See [`plane_of`].
pub const PLANES: usize = 6;

/// The plane that a register of whole dwords starts in, and its bit there.
///
/// A plane is the SGPRs, the AGPRs, or 256 VGPRs. Special registers and halves have none.
#[inline]
pub fn plane_of(phys: PhysReg) -> Option<(usize, u32)> {
    let first = match phys.file() {
        _ if phys.units().len() < 2 => return None,
        RegFile::Sgpr => 0,
        RegFile::Agpr => 1,
        RegFile::Vgpr => 2,
        RegFile::Ttmp | RegFile::Special => return None,
    };
    Some((first + phys.index() as usize / 256, phys.index() % 256))
}

/// Some registers of one plane.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Bits([u64; 4]);

impl Bits {
    /// The bits of `pattern`, moved up to start at `first`.
    #[inline]
    pub fn at(first: u32, pattern: u32) -> Bits {
        let (word, wide) = (first as usize / 64, u128::from(pattern) << (first % 64));
        Bits(from_fn(|n| if n == word || n == word + 1 { (wide >> (64 * (n - word))) as u64 } else { 0 }))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Bits::default()
    }

    /// Every bit moved down by less than 64.
    #[inline]
    pub fn down(self, by: u32) -> Bits {
        Bits(from_fn(|n| self.0[n] >> by | self.0.get(n + 1).map_or(0, |above| above.unbounded_shl(64 - by))))
    }

    /// The starts of the runs of `length` bits that include one of these.
    #[inline]
    pub fn spread_down(mut self, length: u32) -> Bits {
        let mut covered = 1;
        while covered < length {
            let step = covered.min(length - covered);
            self |= self.down(step);
            covered += step;
        }
        self
    }

    /// The number of bits below `bit`.
    #[inline]
    pub fn rank(self, bit: u32) -> usize {
        let (whole, rest) = self.0.split_at(bit as usize / 64);
        let partial = rest[0] & ((1 << (bit % 64)) - 1);
        whole.iter().chain([&partial]).map(|word| word.count_ones() as usize).sum()
    }

    /// Removes the lowest bit and returns it.
    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros();
        *word &= *word - 1;
        Some(index as u32 * 64 + bit)
    }
}

impl BitOr for Bits {
    type Output = Bits;

    #[inline]
    fn bitor(self, other: Bits) -> Bits {
        Bits(from_fn(|n| self.0[n] | other.0[n]))
    }
}

impl BitOrAssign for Bits {
    #[inline]
    fn bitor_assign(&mut self, other: Bits) {
        *self = *self | other;
    }
}

impl Sub for Bits {
    type Output = Bits;

    #[inline]
    fn sub(self, other: Bits) -> Bits {
        Bits(from_fn(|n| self.0[n] & !other.0[n]))
    }
}
