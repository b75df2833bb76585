//! Turns a switch into comparisons and branches. AMDGPU has no jump tables.
//!
//! Without optimization the cases are tested in order. With it they form a search tree whose
//! leaves test the likeliest first, and cases within 64 of each other may share a bit test.

mod clusters;

use std::ops::Range;

use clusters::{BitTests, Cluster, MAX_CHAIN, Test, half, less};
use mird_ir::{Attr, BlockId, Inst, Opcode, Predicate, Value};
use mird_mir::{At, Block, InstFlags, LowType, Probability, VReg};
use mird_target::op;

use crate::emit::read;
use crate::operations::predicate_operand;
use crate::translator::{Result, Translator, refuse};
use crate::types::{S1, S64};

type Edge = (Block, Probability);

/// Clusters that one block is to choose among.
struct Choice {
    block: Block,
    clusters: Range<usize>,
    /// The value is known to be at least this,
    at_least: Option<i128>,
    /// and less than this.
    below: Option<i128>,
    default: Probability,
}

/// A bit test whose blocks exist.
struct PlacedTests {
    tests: BitTests,
    header: Block,
    blocks: Vec<Block>,
    probability: Probability,
    otherwise: Edge,
    always_matches: bool,
    /// The shift, once the header is filled.
    shift: Option<VReg>,
}

struct Switch<'t, 'a> {
    translator: &'t mut Translator<'a>,
    value: Value,
    bits: u32,
    source: BlockId,
    default: BlockId,
    /// The blocks that llc fills last, which shows in the numbers of their registers.
    bit_tests: Vec<PlacedTests>,
    splits: Vec<(Block, i128, [Edge; 2])>,
}

impl Translator<'_> {
    pub fn switch(&mut self, inst: &Inst) -> Result {
        let [value, Value::Block(default), ref cases @ ..] = *self.ir.body.operands(inst) else { return Ok(()) };
        if cases.is_empty() {
            self.out.f.add_edge(self.out.block(), self.block(default), Probability::UNKNOWN);
            self.continue_at(self.block(default));
            return Ok(());
        }
        let even = Probability::ratio(1, cases.len() as u64 / 2 + 1);
        let case = |(case, index): (&[Value], usize)| {
            let (low, target) = (self.ir.int(case[0])?, self.block(case[1].as_block()?));
            let probability =
                self.likelihood.as_ref().and_then(|likelihood| likelihood.of_successor(inst.block, index));
            Some(Cluster { low, high: low, probability: probability.unwrap_or(even), test: Test::Range(target) })
        };
        let Some(cases) = cases.chunks_exact(2).zip(1..).map(case).collect() else {
            return refuse("a switch on more than 128 bits is not supported");
        };
        let mut clusters = clusters::into_ranges(cases);
        if clusters.windows(2).any(|pair| pair[0].high >= pair[1].low) {
            return refuse("two cases have the same value");
        }
        if self.is_optimizing_run {
            clusters = clusters::with_bit_tests(&clusters);
        }
        let bits = self.types.low(self.ir.ty(value))?.element.bits;
        Switch { translator: self, value, bits, source: inst.block, default, bit_tests: Vec::new(), splits: Vec::new() }
            .lower(clusters)
    }
}

impl Switch<'_, '_> {
    fn first_block(&self) -> Block {
        self.translator.block(self.source)
    }

    fn add_block_after(&mut self, block: Block) -> Block {
        let f = &mut *self.translator.out.f;
        let added = f.insert_block_after(block);
        f[added].ir_block = Some(self.source);
        added
    }

    fn enter(&mut self, block: Block) {
        self.translator.out.cursor.at = At::End(block);
    }

    fn compare(&mut self, predicate: Predicate, left: VReg, right: VReg) -> VReg {
        self.translator.out.compute(
            op::G_ICMP,
            S1,
            &[predicate_operand(predicate, false), read(left), read(right)],
            InstFlags::empty(),
        )
    }

    /// Compares with a constant of the current block.
    fn compare_with(&mut self, predicate: Predicate, left: VReg, right: i128) -> VReg {
        let right = self.translator.out.int(self.translator.out.ty(left), right);
        self.compare(predicate, left, right)
    }

    fn lower(mut self, mut clusters: Vec<Cluster>) -> Result {
        let may_split = self.translator.is_optimizing_run && !self.translator.ir.function.attributes.has(Attr::MinSize);
        let default = self.translator.edge_probability(self.source, self.default);
        let mut pending = vec![Choice {
            block: self.first_block(),
            clusters: 0..clusters.len(),
            at_least: None,
            below: None,
            default,
        }];
        while let Some(choice) = pending.pop() {
            if may_split && choice.clusters.len() > MAX_CHAIN {
                self.split(&clusters, &choice, &mut pending)?;
            } else {
                self.chain(&mut clusters[choice.clusters.clone()], &choice)?;
            }
        }
        for placed in std::mem::take(&mut self.bit_tests) {
            self.fill_bit_tests(placed)?;
        }
        std::mem::take(&mut self.splits)
            .into_iter()
            .try_for_each(|(block, pivot, edges)| self.fill_split(block, pivot, edges))
    }

    fn split(&mut self, clusters: &[Cluster], choice: &Choice, pending: &mut Vec<Choice>) -> Result {
        let Range { start, end } = choice.clusters;
        let (count, probabilities) = clusters::balance(&clusters[start..end], choice.default);
        let pivot = clusters[start + count].low;
        let sides =
            [(start..start + count, choice.at_least, Some(pivot)), (start + count..end, Some(pivot), choice.below)];
        let mut last = choice.block;
        let [left, right] = sides.map(|(range, at_least, below)| match clusters[range.clone()] {
            // Nothing else is left for the value to be.
            [Cluster { low, high, test: Test::Range(target), .. }]
                if at_least == Some(low) && below.is_some() && below == high.checked_add(1) =>
            {
                target
            }
            _ => {
                last = self.add_block_after(last);
                pending.push(Choice { block: last, clusters: range, at_least, below, default: half(choice.default) });
                last
            }
        });
        let edges = [(left, probabilities[0]), (right, probabilities[1])];
        if choice.block == self.first_block() {
            return self.fill_split(choice.block, pivot, edges);
        }
        self.splits.push((choice.block, pivot, edges));
        Ok(())
    }

    fn fill_split(&mut self, block: Block, pivot: i128, [left, right]: [Edge; 2]) -> Result {
        self.enter(block);
        let (value, pivot) = (self.translator.reg(self.value)?, self.translator.int_reg(self.bits, pivot)?);
        let is_left = self.compare(Predicate::Slt, value, pivot);
        self.translator.choose(is_left, left, right);
        Ok(())
    }

    /// Tests the clusters one after another.
    fn chain(&mut self, clusters: &mut [Cluster], choice: &Choice) -> Result {
        let last = clusters.len() - 1;
        if self.translator.likelihood.is_some() {
            clusters.sort_by_key(Cluster::priority);
            // Of the least likely, the one whose target comes next goes last.
            let next = self.translator.out.f.next_block(choice.block).map(Test::Range);
            let mut tied =
                (0..last).rev().take_while(|&index| clusters[index].probability == clusters[last].probability);
            if let Some(index) = tied.find(|&index| Some(&clusters[index].test) == next.as_ref()) {
                clusters.swap(index, last);
            }
        }
        let mut code = self.translator.ir.body.block_insts(self.default).map(|(_, inst)| inst.opcode);
        let default_is_unreachable =
            code.find(|opcode| !matches!(opcode, Opcode::Phi | Opcode::DebugRecord)) == Some(Opcode::Unreachable);
        let mut remaining =
            clusters.iter().map(|cluster| cluster.probability).fold(choice.default, Probability::saturating_add);
        let (mut block, mut newest) = (choice.block, choice.block);
        for (index, cluster) in clusters.iter().enumerate() {
            if index < last {
                newest = self.add_block_after(newest);
            }
            remaining = less(remaining, cluster.probability);
            let otherwise = (if index < last { newest } else { self.translator.block(self.default) }, remaining);
            let always_matches = index == last && default_is_unreachable;
            self.enter(block);
            match &cluster.test {
                Test::Range(target) => self.test_range(cluster, *target, (!always_matches).then_some(otherwise))?,
                Test::Bits(tests) => {
                    let blocks = tests.masks.iter().map(|_| {
                        newest = self.add_block_after(newest);
                        newest
                    });
                    let blocks = blocks.collect();
                    // A value in the range but in no mask passes the header on its way to the default.
                    let through = if tests.is_full { Probability::ZERO } else { half(choice.default) };
                    let (probability, otherwise) =
                        (cluster.probability.saturating_add(through), (otherwise.0, less(otherwise.1, through)));
                    let mut placed = PlacedTests {
                        tests: tests.clone(),
                        header: block,
                        blocks,
                        probability,
                        otherwise,
                        always_matches,
                        shift: None,
                    };
                    if block == self.first_block() {
                        placed.shift = Some(self.fill_header(&placed)?);
                    }
                    self.bit_tests.push(placed);
                }
            }
            block = otherwise.0;
        }
        Ok(())
    }

    fn test_range(&mut self, cluster: &Cluster, target: Block, otherwise: Option<Edge>) -> Result {
        let translator = &mut *self.translator;
        let Cluster { low, high, probability, .. } = *cluster;
        let first = if low == high { translator.reg(self.value)? } else { translator.int_reg(self.bits, low)? };
        let Some(otherwise) = otherwise else {
            translator.add_edges(&[(target, probability)]);
            translator.note_source(translator.out.block(), target);
            translator.continue_at(target);
            return Ok(());
        };
        let value = translator.reg(self.value)?;
        let matches = if low == high && self.bits == 1 && low != 0 {
            value
        } else if low == high || low == -1 << (self.bits - 1) {
            let bound = translator.int_reg(self.bits, high)?;
            self.compare(if low == high { Predicate::Eq } else { Predicate::Sle }, value, bound)
        } else {
            let distance = translator.out.apply(op::G_SUB, LowType::scalar(self.bits), &[value, first]);
            self.compare_with(Predicate::Ule, distance, high.wrapping_sub(low))
        };
        self.translator.choose(matches, (target, probability), otherwise);
        Ok(())
    }

    /// Checks that the value is in the range of a bit test, and returns its shift.
    fn fill_header(&mut self, placed: &PlacedTests) -> Result<VReg> {
        self.enter(placed.header);
        let (ty, value) = (LowType::scalar(self.bits), self.translator.reg(self.value)?);
        let out = &mut self.translator.out;
        let base = out.int(ty, placed.tests.base);
        let distance = out.apply(op::G_SUB, ty, &[value, base]);
        let holds_masks = self.bits.is_power_of_two()
            && self.bits <= 64
            && placed.tests.masks.iter().all(|mask| 64 - mask.bits.leading_zeros() <= self.bits);
        let shift = if holds_masks { distance } else { out.resize(op::G_ZEXT, S64, distance) };
        let edges = [placed.otherwise, (placed.blocks[0], placed.probability)];
        self.translator.add_edges(&edges[usize::from(placed.always_matches)..]);
        if !placed.always_matches {
            let is_outside = self.compare_with(Predicate::Ugt, distance, placed.tests.span);
            self.translator.out.append(op::G_BRCOND, &[read(is_outside), placed.otherwise.0.into()]);
        }
        self.translator.continue_at(placed.blocks[0]);
        Ok(shift)
    }

    fn fill_bit_tests(&mut self, placed: PlacedTests) -> Result {
        let shift = placed.shift.map_or_else(|| self.fill_header(&placed), Ok)?;
        let masks = &placed.tests.masks;
        // If some mask must match, the last needs no test.
        let skips_last = (placed.tests.is_full || placed.always_matches) && masks.len() > 1;
        let tested = masks.len() - usize::from(skips_last);
        let mut remaining = placed.probability;
        for (index, mask) in masks.iter().enumerate().take(tested) {
            remaining = less(remaining, mask.probability);
            let next = match masks.get(index + 1) {
                Some(last) if index + 1 == tested => last.target,
                Some(_) => placed.blocks[index + 1],
                None => placed.otherwise.0,
            };
            self.enter(placed.blocks[index]);
            let is_set = self.test_mask(shift, mask.bits, placed.tests.span);
            let translator = &mut *self.translator;
            translator.add_edges(&[(mask.target, mask.probability), (next, remaining)]);
            translator.note_source(placed.blocks[index], mask.target);
            translator.out.append(op::G_BRCOND, &[read(is_set), mask.target.into()]);
            translator.continue_at(next);
            if skips_last && index + 1 == tested {
                translator.note_source(placed.blocks[index], next);
            }
        }
        self.translator.note_source(placed.header, placed.otherwise.0);
        self.translator.note_source(placed.blocks[tested - 1], placed.otherwise.0);
        Ok(())
    }

    fn test_mask(&mut self, shift: VReg, mask: u64, span: i128) -> VReg {
        if mask.is_power_of_two() {
            return self.compare_with(Predicate::Eq, shift, mask.trailing_zeros().into());
        }
        if i128::from(mask.count_ones()) == span {
            return self.compare_with(Predicate::Ne, shift, mask.trailing_ones().into());
        }
        let out = &mut self.translator.out;
        let ty = out.ty(shift);
        let one = out.int(ty, 1);
        let bit = out.apply(op::G_SHL, ty, &[one, shift]);
        let mask = out.int(ty, mask.into());
        let masked = out.apply(op::G_AND, ty, &[bit, mask]);
        self.compare_with(Predicate::Ne, masked, 0)
    }
}
