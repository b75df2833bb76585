//! Estimated register counts, and how they stand against a region's limits.

use std::hint::select_unpredictable;
use std::ops::{Add, AddAssign, Neg, Sub};

use mird_target::PressureSet;

/// A number of registers in each of the two files that the scheduler watches.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Load {
    pub sgprs: i32,
    pub vgprs: i32,
}

impl Load {
    pub fn in_sets(weight: u32, sets: impl Iterator<Item = PressureSet>) -> Load {
        sets.fold(Load::default(), |load, set| match set {
            PressureSet::SReg32 => Load { sgprs: weight as i32, ..load },
            PressureSet::VGPR32 => Load { vgprs: weight as i32, ..load },
            PressureSet::AGPR32 => load,
        })
    }

    #[inline]
    pub fn when(self, condition: bool) -> Load {
        if condition { self } else { Load::default() }
    }
}

impl Add for Load {
    type Output = Load;

    #[inline]
    fn add(self, other: Load) -> Load {
        Load { sgprs: self.sgprs.wrapping_add(other.sgprs), vgprs: self.vgprs.wrapping_add(other.vgprs) }
    }
}

impl AddAssign for Load {
    #[inline]
    fn add_assign(&mut self, other: Load) {
        *self = *self + other;
    }
}

impl Neg for Load {
    type Output = Load;

    #[inline]
    fn neg(self) -> Load {
        Load { sgprs: self.sgprs.wrapping_neg(), vgprs: self.vgprs.wrapping_neg() }
    }
}

impl Sub for Load {
    type Output = Load;

    #[inline]
    fn sub(self, other: Load) -> Load {
        self + -other
    }
}

/// The pressures that a schedule tries to stay under.
#[derive(Clone, Copy, Default, Debug)]
pub struct Limits {
    /// From here on, values spill.
    pub excess: Load,
    /// From here on, fewer waves fit.
    pub critical: Load,
}

/// By how much a node would take one file over a limit. Less is better, and VGPRs are the lesser evil.
/// It fits in 20 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Overshoot(pub i32);

impl Overshoot {
    pub const NONE: Overshoot = Overshoot(0);

    #[inline]
    fn new(is_scalar: bool, amount: i32) -> Overshoot {
        let (rank, amount) = (1 + i32::from(is_scalar), i32::from(amount as i16));
        Overshoot(if amount < 0 { amount - (rank << 16) } else { amount + (rank << 16) })
    }
}

/// The pressure at one side, set against the limits.
pub struct Gauge {
    now: Load,
    limits: Limits,
    /// Which file is watched for spilling, if either is close: `true` for SGPRs.
    watched: Option<bool>,
    /// If no file is watched, what can be added before a limit is reached.
    pub harmless: Option<Load>,
}

impl Gauge {
    /// VGPRs are watched from this far under their limit.
    const HEADROOM: u32 = 16;

    /// The estimate can drift below zero. As in llc, it then counts as huge.
    pub fn new(now: Load, limits: Limits) -> Gauge {
        let watches_vgprs = (now.vgprs as u32).wrapping_add(Gauge::HEADROOM) >= limits.excess.vgprs as u32;
        let watched = (watches_vgprs || now.sgprs as u32 >= limits.excess.sgprs as u32).then_some(!watches_vgprs);
        Gauge { now, limits, watched, harmless: watched.is_none().then(|| limits.critical - now) }
    }

    /// How far a change would go over the excess limit of the watched file, and over a critical one.
    #[inline]
    pub fn overshoot(&self, change: Load) -> (Overshoot, Overshoot) {
        let new = self.now + change;
        let is_scalar = self.watched == Some(true);
        let [count, limit] =
            [new, self.limits.excess].map(|load| select_unpredictable(is_scalar, load.sgprs, load.vgprs));
        let spills = self.watched.is_some() & (count as u32 >= limit as u32);
        let over = new - self.limits.critical;
        let worst = over.sgprs.max(over.vgprs);
        (
            select_unpredictable(spills, Overshoot::new(is_scalar, count.wrapping_sub(limit)), Overshoot::NONE),
            select_unpredictable(worst >= 0, Overshoot::new(over.sgprs > over.vgprs, worst), Overshoot::NONE),
        )
    }
}
