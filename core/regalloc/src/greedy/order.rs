//! The registers to try for a virtual register: its hints, then its class's allocation order.

use std::cell::OnceCell;
use std::ops::{Deref, Range};

use mird_analysis::allocation::Assignment;
use mird_isa::AllocationOrders;
use mird_mir::{Function, Hints, VReg};
use mird_target::{NUM_CLASSES, PhysReg, RegClass, class, sub};
use smallvec::SmallVec;

use super::bits::{Bits, plane_of};

/// Neighbours in an allocation order that ascend within one plane, or that are all in none.
pub struct Run {
    pub plane: Option<usize>,
    /// The first dword of each.
    pub starts: Bits,
    pub positions: Range<usize>,
}

/// Allocation orders, also cut into runs so that many registers can be ruled out at once.
pub struct Orders {
    lists: AllocationOrders,
    runs: Vec<OnceCell<Box<[Run]>>>,
}

impl Deref for Orders {
    type Target = AllocationOrders;

    fn deref(&self) -> &AllocationOrders {
        &self.lists
    }
}

impl Orders {
    pub fn new(f: &Function, stress: u32) -> Orders {
        Orders { lists: AllocationOrders::new(f, stress), runs: (0..NUM_CLASSES).map(|_| OnceCell::new()).collect() }
    }

    /// The order of a class, without hints.
    #[inline]
    pub fn of_class(&self, class: RegClass) -> Order<'_> {
        let regs = self.get(class);
        let runs = self.runs[usize::from(class.0)].get_or_init(|| cut_into_runs(regs));
        Order { class, hints: SmallVec::new(), regs, runs }
    }

    /// The order of a register, given the choices so far.
    pub fn of(&self, f: &Function, assignment: &Assignment, reg: VReg) -> Order<'_> {
        let (mut order, hints) = (self.of_class(f.class(reg)), &f[reg].hints);
        let partner = || assignment.resolve(*hints.regs.first()?);
        match hints.kind {
            Hints::WHOLE_OF => {
                order.hints.extend(partner().and_then(|half| half.matching_super(sub::LO16, class::VGPR_32)))
            }
            Hints::HALF_OF => match partner().and_then(|whole| whole.sub(sub::LO16)) {
                Some(half) => order.hints.push(half),
                None => order.hints.extend(order.regs.iter().copied().filter(|reg| is_low_half(*reg))),
            },
            _ => {
                let plain = hints.regs.iter().skip(usize::from(hints.kind != 0));
                for phys in plain.filter_map(|hint| assignment.resolve(*hint)) {
                    if !order.hints.contains(&phys) && order.class.contains(phys) && order.regs.contains(&phys) {
                        order.hints.push(phys);
                    }
                }
            }
        }
        order
    }
}

fn is_low_half(phys: PhysReg) -> bool {
    !phys.is_hi16() && class::VGPR_16.contains(phys)
}

fn cut_into_runs(regs: &[PhysReg]) -> Box<[Run]> {
    let (mut runs, mut previous) = (Vec::<Run>::new(), None);
    for (position, &phys) in regs.iter().enumerate() {
        let place = plane_of(phys);
        let (plane, start) = place.map_or((None, Bits::default()), |(plane, bit)| (Some(plane), Bits::at(bit, 1)));
        match runs.last_mut().filter(|run| run.plane == plane && (place.is_none() || previous < place)) {
            Some(run) => (run.starts, run.positions.end) = (run.starts | start, position + 1),
            None => runs.push(Run { plane, starts: start, positions: position..position + 1 }),
        }
        previous = place;
    }
    runs.into()
}

/// The registers to try for one virtual register.
pub struct Order<'a> {
    pub class: RegClass,
    pub hints: SmallVec<[PhysReg; 4]>,
    /// The class's order, which has the hints too.
    pub regs: &'a [PhysReg],
    pub runs: &'a [Run],
}

impl Order<'_> {
    /// The hints, then the other registers.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = PhysReg> {
        self.hints.iter().chain(self.regs.iter().filter(|phys| !self.hints.contains(phys))).copied()
    }
}
