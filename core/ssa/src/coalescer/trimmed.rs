//! Remembers which lanes are live no longer than their uses need, so that shrinking can pass them over.
//!
//! A wide register is joined lane by lane, and each join may call for shrinking all of it.

use mird_mir::{Function, VReg};
use mird_target::LaneMask;
use rustc_hash::FxHashMap;

/// The lanes of each register that no join has touched since it was last shrunk.
#[derive(Default)]
pub(super) struct Trimmed {
    lanes: FxHashMap<VReg, LaneMask>,
    /// The function's count of edits after the last join. Any other edit may have removed any use.
    edits: u64,
}

impl Trimmed {
    /// Takes out what is known of a register that is about to be joined.
    pub fn take(&mut self, f: &Function, reg: VReg) -> LaneMask {
        if f.edits() != self.edits && !self.lanes.is_empty() {
            self.lanes = FxHashMap::default();
        }
        self.lanes.remove(&reg).unwrap_or(LaneMask::NONE)
    }

    /// Records what is known of it after the attempt.
    pub fn put(&mut self, f: &Function, reg: VReg, lanes: LaneMask) {
        self.edits = f.edits();
        if lanes.any() {
            self.lanes.insert(reg, lanes);
        }
    }
}
