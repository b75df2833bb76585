//! Which physical registers the values of a block are likely to come from and go to, once copies are coalesced.

use cranelift_entity::SecondaryMap;
use mird_analysis::Analyses;
use mird_isa::commutable_operands;
use mird_mir::{Block, Function, Inst, InstRef, Operand, OperandRef, Reg};
use mird_target::PhysReg;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::kills::{coalescable, dies_at};
use super::ties::tied_result;

/// Chains of registers that end in a physical one.
#[derive(Default)]
pub struct Affinities {
    sources: FxHashMap<Reg, Reg>,
    /// The keys of `sources` that were given a physical register.
    anchored: Vec<Reg>,
    destinations: FxHashMap<Reg, Reg>,
    /// The copies that the chains already account for.
    followed: FxHashSet<Inst>,
}

fn chase(links: &FxHashMap<Reg, Reg>, reg: Reg) -> Option<PhysReg> {
    std::iter::successors(Some(reg), |reg| links.get(reg).copied()).take(links.len() + 1).find_map(Reg::phys)
}

impl Affinities {
    /// The physical register that a value probably arrives in.
    pub fn source(&self, reg: Reg) -> Option<PhysReg> {
        if self.anchored.is_empty() { reg.phys() } else { chase(&self.sources, reg) }
    }

    /// The physical register that a value probably leaves in.
    pub fn destination(&self, reg: Reg) -> Option<PhysReg> {
        chase(&self.destinations, reg)
    }

    /// Notes that `reg` takes over the register of `source`.
    pub fn set_source(&mut self, reg: Reg, source: Reg) {
        self.sources.insert(reg, source);
        if source.is_physical() {
            self.anchored.push(reg);
        }
    }

    /// Whether `input` arrives in another register than `result` leaves in.
    pub fn pull_apart(&self, input: Reg, result: Reg) -> bool {
        self.source(input).is_some_and(|from| self.destination(result).is_some_and(|to| !from.overlaps(to)))
    }

    /// Notes that `result` no longer shares a register with `input`.
    pub fn part(&mut self, input: Reg, result: Reg) {
        self.sources.remove(&result);
        self.destinations.remove(&input);
    }

    /// Starts or ends a chain, if `inst` copies from or to a physical register.
    pub fn note_copy(&mut self, f: &mut Function, analyses: &mut Analyses, seen: &SecondaryMap<Inst, u32>, inst: Inst) {
        let Some((from, to)) = coalescable(f.inst(inst)) else { return };
        if from.is_physical() == to.is_physical() || self.followed.contains(&inst) {
            return;
        }
        if to.is_physical() {
            self.destinations.entry(from).or_insert(to);
        } else {
            if !self.sources.contains_key(&to) {
                self.set_source(to, from);
            }
            self.follow_uses(f, analyses, seen, f.block_of(inst), to);
        }
    }

    /// Links `start` to the registers that take it over further down the block. `seen` is non-zero above.
    pub fn follow_uses(
        &mut self,
        f: &mut Function,
        analyses: &mut Analyses,
        seen: &SecondaryMap<Inst, u32>,
        block: Block,
        start: Reg,
    ) {
        let mut chain: SmallVec<[Reg; 8]> = smallvec![start];
        let (mut reg, mut through_copy) = (start, false);
        while let Some((user, next)) = heir(f, analyses, block, reg) {
            // As in llc, every instruction after the chain's first copy is followed only once.
            through_copy |= coalescable(f.inst(user)).is_some();
            if (through_copy && !self.followed.insert(user)) || seen[user] != 0 || chain.len() > f.num_vregs() {
                break;
            }
            chain.push(next);
            if !next.is_virtual() {
                break;
            }
            self.sources.insert(next, reg);
            reg = next;
        }
        for link in chain.windows(2) {
            self.destinations.entry(link[0]).or_insert(link[1]);
        }
    }

    /// Cuts the chains from the physical registers that `inst` overwrites.
    pub fn forget_clobbered(&mut self, inst: InstRef) {
        let keeps_chains =
            |to: Reg, from: Reg| !to.is_physical() || self.source(from).is_some_and(|source| to.overlaps(source));
        let writes_physical = |operand: &Operand| {
            operand.as_mask().is_some() || operand.as_reg().is_some_and(|def| def.is_def() && def.reg.is_physical())
        };
        if self.anchored.is_empty()
            || !inst.operands().iter().any(writes_physical)
            || inst.as_copy().is_some_and(|(to, from)| keeps_chains(to.reg, from.reg))
        {
            return;
        }
        self.anchored.retain(|reg| {
            let Some(source) = self.sources.get(reg).and_then(|source| source.phys()) else { return false };
            !inst.modifies(source) || self.sources.remove(reg).is_none()
        });
    }
}

/// The last reader of a value that stays in `block`, and the register that could take the value's place there.
fn heir(f: &mut Function, analyses: &mut Analyses, block: Block, reg: Reg) -> Option<(Inst, Reg)> {
    let reads = f.uses(reg.virt()?).filter(|(_, input)| !input.is_undef());
    let reads: SmallVec<[OperandRef; 8]> =
        reads.map(|(at, _)| (f.block_of(at.inst) == block).then_some(at)).collect::<Option<_>>()?;
    let last = reads.into_iter().rfind(|at| dies_at(f, analyses, at.inst, reg))?;
    let user = f.inst(last.inst);
    let once_swapped = || {
        let (a, b) = commutable_operands(user).filter(|(a, b)| last == *a || last == *b)?;
        tied_result(user, f.operand(if last == a { b } else { a }).as_reg()?.reg)
    };
    let next = coalescable(user).map(|(_, to)| to).or_else(|| tied_result(user, reg)).or_else(once_swapped)?;
    Some((last.inst, next))
}
