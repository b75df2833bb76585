//! The order in which allocators try the registers of a class.

use std::cell::OnceCell;

use mird_mir::Function;
use mird_target::{NUM_CLASSES, PhysReg, RegClass, UnitSet};

use crate::{callee_saved, largest_legal_super_class};

/// The allocation order of each class, computed when it is first asked for.
///
/// Reserved registers are left out, and callee-saved ones come last since using one costs a save.
#[derive(Clone)]
pub struct AllocationOrders {
    reserved: UnitSet,
    callee_saved: UnitSet,
    limit: usize,
    orders: Vec<OnceCell<Box<[PhysReg]>>>,
}

impl AllocationOrders {
    /// The orders under the function's [`Function::reserved`], each cut to `stress` registers unless that is 0.
    pub fn new(f: &Function, stress: u32) -> AllocationOrders {
        AllocationOrders {
            reserved: f.reserved.clone(),
            callee_saved: callee_saved(f).iter().copied().collect(),
            limit: if stress == 0 { usize::MAX } else { stress as usize },
            orders: vec![OnceCell::new(); NUM_CLASSES],
        }
    }

    /// The registers to try for a class, best first.
    #[inline]
    pub fn get(&self, class: RegClass) -> &[PhysReg] {
        self.orders[usize::from(class.0)].get_or_init(|| self.compute(class))
    }

    /// Whether any part of `reg` is callee-saved.
    #[inline]
    pub fn is_callee_saved(&self, reg: PhysReg) -> bool {
        self.callee_saved.overlaps(reg)
    }

    /// Whether a value of this class would have more registers to choose from in its largest legal super-class.
    pub fn is_proper_sub_class(&self, f: &Function, class: RegClass) -> bool {
        self.get(largest_legal_super_class(&f.subtarget, class)).len() > self.get(class).len()
    }

    fn compute(&self, class: RegClass) -> Box<[PhysReg]> {
        let free = class.regs().iter().copied().filter(|reg| !self.reserved.overlaps(*reg));
        let (saved, mut order): (Vec<_>, Vec<_>) = free.partition(|reg| self.is_callee_saved(*reg));
        order.extend(saved);
        order.truncate(self.limit);
        order.into()
    }
}
