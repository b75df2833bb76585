//! Lines the two functions up, anchor by anchor, and writes them as one program.

use mird_mir::{Block, Function, Inst, InstRef, RegMask, RegOperand};
use mird_target::{RegFile, UnitSet, op, reg, unit_root};
use smallvec::SmallVec;

use super::cells::{Cells, Span};
use super::decode::{Action, Decoder, Step, writes_exec};
use super::program::{Formula, FormulaId, Node, Op, Program};
use super::shape::{Shapes, num_stable_operands};
use crate::outcome::{Budget, Outcome, Stop};

struct Pairing<'f> {
    program: Program<'f>,
    node: Node,
    masks: Vec<RegMask>,
    /// Inside a strict whole-wave or whole-quad region.
    in_region: bool,
}

pub fn pair<'f>(before: &'f Function, after: &'f Function, budget: &Budget<'_>) -> Outcome<Program<'f>> {
    let order = common_order(before, after)?;
    let has_regions = before.all_insts().any(|inst| opens_region(before.inst(inst)) == Some(true));
    let (variables, mut places) = (Cells::new(before, has_regions), Cells::new(after, has_regions));
    let mut shapes = Shapes::default();
    let mut decode = |cells: &Cells<'f>, is_input| {
        let mut decoder = Decoder::new(cells, &mut shapes, is_input);
        order.iter().map(|position| decoder.block(cells.f.blocks()[*position])).collect::<Outcome<Vec<_>>>()
    };
    let (inputs, outputs) = (decode(&variables, true)?, decode(&places, false)?);
    add_lanes(&mut places, &outputs);
    budget.keep((variables.count() + places.count()) / 4)?;
    let program = Program {
        variables,
        places,
        nodes: Vec::new(),
        ops: Vec::with_capacity(2 * after.num_inst_ids()),
        input_insts: Vec::new(),
        formulas: Default::default(),
        clobbers: Vec::new(),
        fixed: fixed_units(before),
    };
    let mut pairing = Pairing { program, node: Node::default(), masks: Vec::new(), in_region: false };
    let mut ends = vec![(0, 0); after.blocks().len()];
    for ((position, input), output) in order.iter().zip(&inputs).zip(&outputs) {
        budget.spend(output.len())?;
        let first = pairing.program.nodes.len();
        pairing.block(after.blocks()[*position], input, output)?;
        ends[*position] = (first, pairing.program.nodes.len() - 1);
    }
    let mut program = pairing.program;
    for &position in &order {
        let (first, last) = ends[position];
        let outgoing = successors(after, position).into_iter().map(|next| (last, ends[next].0));
        for (from, to) in (first..last).map(|node| (node, node + 1)).chain(outgoing) {
            program.nodes[from].successors.push(to);
            program.nodes[to].predecessors.push(from);
        }
    }
    Ok(program)
}

fn successors(f: &Function, position: usize) -> SmallVec<[usize; 2]> {
    f[f.blocks()[position]].successors().iter().filter_map(|next| f.position(*next)).collect()
}

/// The positions of the reachable blocks in reverse post-order, if the two functions have the same graph.
fn common_order(before: &Function, after: &Function) -> Outcome<Vec<usize>> {
    let count = before.blocks().len();
    if count != after.blocks().len() || (0..count).any(|n| successors(before, n) != successors(after, n)) {
        return Err(Stop::Undecided("the two functions have different control-flow graphs".into()));
    }
    Ok(after.post_order().into_iter().rev().filter_map(|block| after.position(block)).collect())
}

fn opens_region(inst: InstRef<'_>) -> Option<bool> {
    match inst.opcode() {
        op::ENTER_STRICT_WWM | op::ENTER_STRICT_WQM => Some(true),
        op::EXIT_STRICT_WWM | op::EXIT_STRICT_WQM => Some(false),
        _ => None,
    }
}

fn fixed_units(f: &Function) -> UnitSet {
    static SPECIAL: std::sync::LazyLock<UnitSet> = std::sync::LazyLock::new(|| {
        let roots = (0..mird_target::NUM_UNITS).map(unit_root);
        let mut set: UnitSet = roots.filter(|root| matches!(root.file(), RegFile::Special | RegFile::Ttmp)).collect();
        [reg::VCC, reg::SCC, reg::M0].into_iter().for_each(|scratch| set.remove(scratch));
        set
    });
    let mut set = SPECIAL.clone();
    set.extend([f.info.scratch_rsrc_reg, f.info.stack_ptr_offset_reg, f.info.frame_offset_reg]);
    set
}

/// Gives lanes to every register and slot that a spilled SGPR may reach.
fn add_lanes(places: &mut Cells<'_>, blocks: &[Vec<Step>]) {
    let (mut lanes, mut spans) = (0, Vec::new());
    for step in blocks.iter().flatten() {
        match step.action {
            Action::ToLane { vgpr, lane, .. } | Action::FromLane { vgpr, lane, .. } => {
                lanes = lanes.max(lane + 1);
                spans.push(vgpr);
            }
            Action::Copy { to, all_lanes: true, .. } => spans.push(to),
            _ => {}
        }
    }
    if lanes > 0 {
        places.add_lanes(lanes, spans.into_iter());
    }
}

/// Whether an allocator may delete the instruction once nothing reads its results.
fn is_removable(inst: InstRef<'_>) -> bool {
    let has_effects = inst.may_store() || inst.is_call() || inst.is_terminator() || inst.has_ordered_memory_access();
    !has_effects && !writes_exec(inst) && inst.defs().all(|(_, result)| result.virt().is_some() || result.is_dead())
}

impl<'f> Pairing<'f> {
    fn emit(&mut self, op: Op) {
        self.program.ops.push(op);
    }

    fn end_node(&mut self, block: Block, exec_write: Option<Inst>) {
        let (ops, insts) = (self.program.ops.len(), self.program.input_insts.len());
        let next = Node { ops: ops..ops, input_insts: insts..insts, ..Node::default() };
        let mut node = std::mem::replace(&mut self.node, next);
        (node.block, node.exec_write, node.ops.end, node.input_insts.end) = (Some(block), exec_write, ops, insts);
        self.program.nodes.push(node);
    }

    fn block(&mut self, block: Block, input: &[Step], mut output: &[Step]) -> Outcome {
        let (before, after) = (self.program.variables.f, self.program.places.f);
        let mut input = input.iter();
        let mut twins = Vec::new();
        loop {
            let next = output.iter().enumerate().find_map(|(index, step)| match step.action {
                Action::Anchor(shape) => Some((index, shape)),
                _ => None,
            });
            twins.clear();
            let original = self.input_until(&mut input, next.map(|(_, shape)| shape), &mut twins)?;
            let (gap, rest) = output.split_at(next.map_or(output.len(), |(index, _)| index));
            twins.reverse();
            gap.iter().for_each(|step| self.output_step(step, &mut twins));
            let Some((anchor, rest)) = rest.split_first() else { break };
            let original =
                original.ok_or_else(|| Stop::at(after, anchor.inst, "has no counterpart before allocation"))?;
            let (original, anchor) = (before.inst(original), after.inst(anchor.inst));
            self.anchor(original, anchor)?;
            match opens_region(original) {
                Some(opens) => self.in_region = opens,
                None if writes_exec(original) && !self.in_region => self.end_node(block, Some(anchor.id)),
                None => {}
            }
            output = rest;
        }
        match after.last_inst(block) {
            Some(last) if self.in_region => return Err(Stop::at(after, last, "ends its block in a whole-wave region")),
            _ => self.end_node(block, None),
        }
        Ok(())
    }

    /// Runs the input up to its next anchor of this shape, and returns that.
    fn input_until(
        &mut self,
        input: &mut std::slice::Iter<'_, Step>,
        shape: Option<u32>,
        twins: &mut Vec<FormulaId>,
    ) -> Outcome<Option<Inst>> {
        let before = self.program.variables.f;
        for step in input {
            self.program.input_insts.push(step.inst);
            match step.action {
                Action::Anchor(own) if Some(own) == shape => return Ok(Some(step.inst)),
                Action::Anchor(_) if is_removable(before.inst(step.inst)) => {
                    self.forget_other_parts(before.inst(step.inst));
                    for (_, result) in before.inst(step.inst).defs() {
                        self.emit(Op::Invent { to: self.program.variables.operand(result).unwrap_or_default() });
                    }
                    continue;
                }
                Action::Copy { to, from, all_lanes } => {
                    self.assign(to, from);
                    if let Some(shadow) = self.program.variables.shadow(to) {
                        let from = self.program.variables.shadow(from).unwrap_or(from);
                        self.assign(shadow, if all_lanes || self.in_region { from } else { Span::default() });
                    }
                }
                Action::Evaluate { to, ref formula } => {
                    let id = self.intern(formula.clone());
                    twins.push(id);
                    self.emit(Op::Compute { to, formula: id });
                    match self.program.variables.shadow(to) {
                        Some(to) if self.in_region => {
                            let formula = self.intern(shadowed(formula, &self.program.variables));
                            self.emit(Op::Compute { to, formula });
                        }
                        Some(to) => self.assign(to, Span::default()),
                        None => {}
                    }
                }
                _ => return Err(Stop::at(before, step.inst, "has no counterpart after allocation")),
            }
            self.forget_other_parts(before.inst(step.inst));
        }
        Ok(None)
    }

    /// An `undef` write to part of a virtual register ends the life of the rest.
    fn forget_other_parts(&mut self, inst: InstRef<'_>) {
        for (_, result) in inst.defs().filter(|(_, it)| it.is_undef() && it.sub.is_some() && !it.is_internal()) {
            let variables = &self.program.variables;
            let Some((whole, part)) = variables.operand(RegOperand::def(result.reg)).zip(variables.operand(result))
            else {
                continue;
            };
            let offset = part.first - whole.first;
            for rest in [whole.take(offset), whole.skip(offset + part.len)] {
                self.assign(rest, Span::default());
                self.assign(self.program.variables.shadow(rest).unwrap_or_default(), Span::default());
            }
        }
    }

    fn intern(&mut self, formula: Formula) -> FormulaId {
        self.program.formulas.insert_full(formula).0 as FormulaId
    }

    fn assign(&mut self, to: Span, from: Span) {
        if from.len > 0 {
            self.emit(Op::Assign { to: to.take(from.len), from });
        }
        if to.len > from.len {
            self.emit(Op::Assign { to: to.skip(from.len), from: Span::UNDEFINED.take(to.len - from.len) });
        }
    }

    fn transfer(&mut self, to: Span, from: Span, inst: Inst) {
        let from = from.take(to.len);
        if from.len > 0 {
            self.emit(Op::Move { to: to.take(from.len), from });
        }
        if to.len > from.len {
            self.emit(Op::Clobber { to: to.skip(from.len), inst });
        }
    }

    /// Accounts for what a write to `to` does to the lanes that hold SGPRs and to inactive lanes.
    fn side_effects(&mut self, to: Span, whole_wave_source: Option<Span>, inst: Inst) {
        if !self.program.places.is_per_lane(to.first) {
            return;
        }
        let from = whole_wave_source.unwrap_or_default();
        // The write may start at the high half of a dword.
        for cell in to.first - 1..to.first + to.len {
            let places = &self.program.places;
            if let Some(lanes) = places.lanes(cell).filter(|_| Span { first: cell, len: 2 }.overlaps(to)) {
                let source = to.position(cell).filter(|n| n + 2 <= from.len).and_then(|n| places.lanes(from.first + n));
                self.transfer(lanes, source.unwrap_or_default(), inst);
            }
        }
        if whole_wave_source.is_some() || self.in_region {
            self.node.whole_wave_writes.push(to);
        }
    }

    fn clobber_shadow(&mut self, to: Span, inst: Inst) {
        if let Some(to) = self.program.places.shadow(to) {
            self.emit(Op::Clobber { to, inst });
        }
    }

    fn output_step(&mut self, step: &Step, twins: &mut Vec<FormulaId>) {
        let inst = step.inst;
        let lane_of = |places: &Cells<'_>, vgpr: Span, lane: u32| {
            places.lanes(vgpr.first).unwrap_or_default().skip(2 * lane).take(2)
        };
        match step.action {
            Action::Copy { to, from, .. } if to == from => {}
            Action::Copy { to, from, all_lanes } => {
                let source = (all_lanes || self.in_region).then_some(from);
                self.transfer(to, from, inst);
                self.side_effects(to, source, inst);
                if let Some(shadow) = self.program.places.shadow(to) {
                    let from = source.map(|from| self.program.places.shadow(from).unwrap_or(from));
                    self.transfer(shadow, from.unwrap_or_default(), inst);
                }
            }
            Action::ToLane { vgpr, lane, from } => {
                self.transfer(lane_of(&self.program.places, vgpr, lane), from, inst);
                self.emit(Op::Clobber { to: vgpr, inst });
                self.clobber_shadow(vgpr, inst);
                self.node.whole_wave_writes.push(vgpr);
            }
            Action::FromLane { to, vgpr, lane } => self.transfer(to, lane_of(&self.program.places, vgpr, lane), inst),
            Action::Evaluate { to, ref formula } => {
                // The twin is nearly always the next one, so a short search keeps long blocks linear.
                let near = twins.len().saturating_sub(32);
                let twin = twins[near..].iter().rposition(|twin| self.program.formula(*twin).shape == formula.shape);
                let twin = twin.map(|index| twins.remove(near + index));
                if self.program.places.f.inst(inst).result().is_some_and(RegOperand::is_early_clobber) {
                    self.emit(Op::Clobber { to, inst });
                }
                let id = self.intern(formula.clone());
                self.emit(Op::Recompute { to, formula: id, twin, inst });
                self.side_effects(to, None, inst);
                match self.program.places.shadow(to) {
                    Some(to) if self.in_region => {
                        let formula = self.intern(shadowed(formula, &self.program.places));
                        self.emit(Op::Recompute { to, formula, twin: None, inst });
                    }
                    _ => self.clobber_shadow(to, inst),
                }
            }
            Action::Anchor(_) => {}
        }
    }

    /// The register operands of an instruction of the input, each with its variables and its places.
    fn operands(&self, original: InstRef<'_>, anchor: InstRef<'_>) -> Outcome<SmallVec<[(RegOperand, Span, Span); 8]>> {
        let stable = num_stable_operands(original);
        let registers = original.operands().iter().enumerate().filter_map(|(index, it)| Some((index, it.as_reg()?)));
        let paired = registers.map(|(index, operand)| {
            let variables = self.program.variables.operand(operand)?;
            if index >= stable && operand.virt().is_none() {
                return anchor
                    .regs()
                    .any(|(_, own)| own.reg.overlaps(operand.reg))
                    .then_some((operand, variables, variables));
            }
            let own = anchor.reg_at(index).filter(|own| own.is_def() == operand.is_def())?;
            let is_tie_kept = own.tied_to().and_then(|tied| anchor.reg_at(tied)).is_none_or(|tied| tied.reg == own.reg);
            let places = self.program.places.operand(own).filter(|places| places.len == variables.len)?;
            (is_tie_kept || own.is_use() || variables.len == 0 || !self.reads_tie(original, operand))
                .then_some((operand, variables, places))
        });
        paired
            .collect::<Option<_>>()
            .ok_or_else(|| Stop::at(anchor.function, anchor.id, "has other operands than before allocation"))
    }

    fn reads_tie(&self, original: InstRef<'_>, result: RegOperand) -> bool {
        result.tied_to().and_then(|tied| original.reg_at(tied)).is_some_and(|tied| !tied.is_undef())
    }

    fn anchor(&mut self, original: InstRef<'_>, anchor: InstRef<'_>) -> Outcome {
        let (inst, operands) = (anchor.id, self.operands(original, anchor)?);
        let reads = |pairing: &mut Self, tied: bool| {
            let inputs = operands.iter().filter(|(it, ..)| it.is_use() && !it.is_undef() && it.is_tied() == tied);
            for &(_, variables, places) in inputs {
                pairing.emit(Op::Read { variables, places, inst });
                let shadows = pairing.program.variables.shadow(variables).zip(pairing.program.places.shadow(places));
                if let Some((variables, places)) = shadows.filter(|_| pairing.in_region) {
                    pairing.emit(Op::Read { variables, places, inst });
                }
            }
        };
        reads(self, true);
        // An input may share a register with an early result only where it did so before.
        for &(result, variables, to) in operands.iter().filter(|(it, ..)| it.is_def() && it.is_early_clobber()) {
            if !result.is_tied() && !operands.iter().any(|(it, read, _)| it.is_use() && read.overlaps(variables)) {
                self.emit(Op::Clobber { to, inst });
            }
        }
        reads(self, false);
        for mask in anchor.masks() {
            let clobbers = self.clobbers(mask);
            self.emit(Op::Call { clobbers, inst });
        }
        self.forget_other_parts(original);
        for &(_, variables, places) in operands.iter().filter(|(it, ..)| it.is_def()) {
            self.emit(Op::Write { variables, places, inst });
            self.side_effects(places, None, inst);
            match self.program.variables.shadow(variables).zip(self.program.places.shadow(places)) {
                Some((variables, places)) if self.in_region => self.emit(Op::Write { variables, places, inst }),
                Some((variables, to)) => {
                    self.assign(variables, Span::default());
                    self.emit(Op::Clobber { to, inst });
                }
                None => {}
            }
        }
        Ok(())
    }

    fn clobbers(&mut self, mask: RegMask) -> u32 {
        let index = self.masks.iter().position(|known| *known == mask).unwrap_or_else(|| {
            let mut units = UnitSet::clobbered_by(self.program.places.f.pools.mask_words(mask));
            units.subtract(&self.program.fixed);
            self.program.clobbers.push(units);
            self.masks.push(mask);
            self.masks.len() - 1
        });
        index as u32
    }
}

/// The same formula, for the lanes that only a whole-wave region enables.
fn shadowed(formula: &Formula, cells: &Cells<'_>) -> Formula {
    let inputs = formula.inputs.iter().map(|input| cells.shadow(*input).unwrap_or(*input)).collect();
    Formula { inputs, ..*formula }
}
