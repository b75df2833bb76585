//! The edges that come from registers: virtual ones lane by lane, physical ones unit by unit.

use mird_mir::{Function, Inst, InstRef, Reg, RegOperand, VReg};
use mird_target::{LaneMask, PhysReg, UnitSet};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Edge, Graph, Kind};
use crate::region::Region;
use crate::timing::{End, flow_latency, result_latency};

/// An operand further down the region.
#[derive(Clone, Copy)]
struct Later {
    node: u32,
    /// `None` for a register that is live out of the region.
    index: Option<u16>,
    /// Of a virtual register, the lanes that no instruction in between writes.
    lanes: LaneMask,
}

/// The reads that wait for a write of a register or unit, and the writes that follow.
#[derive(Default)]
struct Pending {
    reads: SmallVec<[Later; 2]>,
    writes: SmallVec<[Later; 1]>,
}

#[derive(Default)]
pub struct RegisterOrder {
    /// For each virtual register, where its entry of `values` is if it has one.
    slots: Vec<u32>,
    values: Vec<(VReg, Pending)>,
    units: FxHashMap<usize, Pending>,
    /// The units that the region writes. Others, such as those of `$exec`, order nothing.
    written: UnitSet,
    boundary: Option<Inst>,
}

fn lanes_of(f: &Function, reg: VReg, operand: RegOperand) -> LaneMask {
    match f.try_class(reg).filter(|class| class.has_disjunct_sub_regs()) {
        None => LaneMask::ALL,
        Some(class) if operand.sub.is_none() => class.lanes(),
        Some(_) => operand.sub.lanes(),
    }
}

fn end<'a>(f: &'a Function, graph: &'a Graph, boundary: Option<Inst>, node: usize, index: usize) -> Option<End<'a>> {
    let inst = graph.insts.get(node).copied().or(boundary)?;
    Some(End { inst: f.inst(inst), timing: &graph.nodes[node].timing, index })
}

/// Adds the edge from the operand `index` of `node` to a read of what it writes.
fn add_flow(f: &Function, graph: &mut Graph, boundary: Option<Inst>, (node, index): (usize, usize), read: Later) {
    let Some(def) = end(f, graph, boundary, node, index) else { return };
    let edge = match read.index.and_then(|index| end(f, graph, boundary, read.node as usize, index.into())) {
        Some(user) => {
            let reg = user.inst.operands()[user.index].reg();
            Edge::new(node, Kind::Data, flow_latency(def, user, reg)).through(reg)
        }
        None => Edge::new(node, Kind::Artificial, if def.is_added() { 0 } else { result_latency(def, None) }),
    };
    graph.add_newest(edge, read.node as usize);
}

impl RegisterOrder {
    /// Starts a region with what its exit reads.
    pub fn start(&mut self, f: &Function, region: Region, graph: &mut Graph) {
        self.slots.resize(f.num_vregs(), 0);
        self.values.clear();
        self.units.clear();
        let defs = graph.insts.iter().flat_map(|inst| f.inst(*inst).defs());
        self.written = defs.filter_map(|(_, def)| def.phys()).filter(|reg| !reg.is_constant()).collect();
        self.boundary = region.end.inst();
        let exit = graph.exit();
        let boundary = self.boundary.map(|inst| f.inst(inst));
        for (inst, at, input) in
            boundary.into_iter().flat_map(|inst| inst.uses().map(move |(at, input)| (inst, at, input)))
        {
            if let Some(reg) = input.phys() {
                let is_added = End { inst, timing: &graph.nodes[exit].timing, index: at.index }.is_added();
                self.read_physical(f, graph, exit, (!is_added).then_some(at.index as u16), reg);
            } else if let Some(reg) = input.virt().filter(|_| input.reads()) {
                self.read_virtual(graph, exit, at.index, reg, lanes_of(f, reg, input));
            }
        }
        if !boundary.is_some_and(|inst| inst.is_call() || inst.is_barrier()) {
            self.read_live_outs(f, region, exit);
        }
    }

    fn read_live_outs(&mut self, f: &Function, region: Region, exit: usize) {
        for live_in in f[region.block].successors().iter().flat_map(|successor| &f[*successor].live_ins) {
            for (unit, lanes) in live_in.reg.units_with_lanes().filter(|(unit, _)| self.written.contains_unit(*unit)) {
                let reads = &mut self.units.entry(unit).or_default().reads;
                if lanes.overlaps(live_in.lanes) && reads.is_empty() {
                    reads.push(Later { node: exit as u32, index: None, lanes });
                }
            }
        }
    }

    /// Orders a node before the later ones that share a register with it.
    pub fn visit(&mut self, f: &Function, graph: &mut Graph, node: usize) {
        let inst = f.inst(graph.insts[node]);
        for (at, def) in inst.defs() {
            if let Some(reg) = def.virt() {
                self.write_virtual(inst, graph, node, at.index, reg, def);
            } else if let Some(reg) = def.phys().filter(|reg| !reg.is_constant()) {
                self.write_physical(f, graph, node, at.index, reg, def.is_dead());
            }
        }
        for (at, input) in inst.uses() {
            if let Some(reg) = input.virt().filter(|_| input.reads()) {
                self.read_virtual(graph, node, at.index, reg, lanes_of(f, reg, input));
            } else if let Some(reg) = input.phys() {
                self.read_physical(f, graph, node, Some(at.index as u16), reg);
            }
        }
    }

    #[inline]
    fn pending(&mut self, reg: VReg) -> &mut Pending {
        let slot = &mut self.slots[reg.0 as usize];
        if self.values.get(*slot as usize).is_none_or(|(owner, _)| *owner != reg) {
            *slot = self.values.len() as u32;
            self.values.push((reg, Pending::default()));
        }
        &mut self.values[*slot as usize].1
    }

    fn read_virtual(&mut self, graph: &mut Graph, node: usize, index: usize, reg: VReg, lanes: LaneMask) {
        let pending = self.pending(reg);
        pending.reads.push(Later { node: node as u32, index: Some(index as u16), lanes });
        for write in pending.writes.iter().filter(|write| write.lanes.overlaps(lanes) && write.node as usize != node) {
            graph.add_newest(Edge::new(node, Kind::Anti, 0).through(reg.into()), write.node as usize);
        }
    }

    fn write_virtual(
        &mut self,
        inst: InstRef<'_>,
        graph: &mut Graph,
        node: usize,
        index: usize,
        reg: VReg,
        def: RegOperand,
    ) {
        let f = inst.function;
        let lanes = lanes_of(f, reg, def);
        // The lanes that hold nothing older from here on.
        let ended = match (def.sub.is_some(), def.is_undef()) {
            (false, _) => LaneMask::ALL,
            (true, false) => lanes,
            (true, true) => {
                let others = inst.defs().filter(|(at, other)| at.index > index && other.reg == reg);
                others.fold(LaneMask::ALL, |ended, (_, other)| ended & !lanes_of(f, reg, other))
            }
        };
        let boundary = self.boundary;
        let pending = self.pending(reg);
        if !def.is_dead() {
            pending.reads.retain(|read| {
                if read.lanes.overlaps(ended) && read.lanes.overlaps(lanes) {
                    add_flow(f, graph, boundary, (node, index), *read);
                }
                read.lanes &= !ended;
                read.lanes.any()
            });
        }
        if f.defs(reg).nth(1).is_some() {
            order_writes(&mut pending.writes, graph, node, reg.into(), lanes);
        }
    }

    fn read_physical(&mut self, f: &Function, graph: &mut Graph, node: usize, index: Option<u16>, reg: PhysReg) {
        if !self.written.overlaps(reg) {
            return;
        }
        for unit in reg.units() {
            let pending = self.units.entry(unit).or_default();
            for write in pending.writes.iter().filter(|write| write.node as usize != node) {
                let edge = Edge::new(node, Kind::Anti, 0).through(operand_of(f, graph, *write).0);
                graph.add_newest(edge, write.node as usize);
            }
            pending.reads.push(Later { node: node as u32, index, lanes: LaneMask::ALL });
        }
    }

    fn write_physical(
        &mut self,
        f: &Function,
        graph: &mut Graph,
        node: usize,
        index: usize,
        reg: PhysReg,
        is_dead: bool,
    ) {
        for unit in reg.units() {
            // Dead writes need no order among themselves, and only the first of a list can be live.
            let writes = &self.units.entry(unit).or_default().writes;
            for write in writes.iter().take(if is_dead { 1 } else { writes.len() }) {
                let (written, also_dead) = operand_of(f, graph, *write);
                if write.node as usize != node && !(is_dead && also_dead) {
                    graph.add_newest(Edge::new(node, Kind::Output, 1).through(written), write.node as usize);
                }
            }
        }
        for unit in reg.units() {
            let pending = self.units.entry(unit).or_default();
            for read in pending.reads.drain(..).filter(|read| read.node as usize != node) {
                add_flow(f, graph, self.boundary, (node, index), read);
            }
            if !is_dead {
                pending.writes.clear();
            }
            pending.writes.push(Later { node: node as u32, index: Some(index as u16), lanes: LaneMask::ALL });
        }
    }
}

/// The register of a later write, and whether that is dead.
fn operand_of(f: &Function, graph: &Graph, write: Later) -> (Reg, bool) {
    let operand = write.index.and_then(|index| f.inst(graph.insts[write.node as usize]).reg_at(index.into()));
    operand.map_or((Reg::NONE, true), |operand| (operand.reg, operand.is_dead()))
}

/// Orders a write of `lanes` before the next writes of each of them, and takes their place.
fn order_writes(writes: &mut SmallVec<[Later; 1]>, graph: &mut Graph, node: usize, reg: Reg, lanes: LaneMask) {
    let mut listed = LaneMask::NONE;
    for position in 0..writes.len() {
        let next = writes[position];
        listed |= next.lanes;
        if next.lanes.overlaps(lanes) && next.node as usize != node {
            graph.add_newest(Edge::new(node, Kind::Output, 1).through(reg), next.node as usize);
            writes[position] = Later { node: node as u32, lanes: next.lanes & lanes, ..next };
            if !lanes.contains(next.lanes) {
                writes.push(Later { lanes: next.lanes & !lanes, ..next });
            }
        }
    }
    if !listed.contains(lanes) {
        writes.push(Later { node: node as u32, index: None, lanes });
    }
}
