//! `iglp_opt(2)`: the pipeline of an attention kernel, in which exponentials feed a second matrix product.
//!
//! Each round of four values goes through a multiply-add, an exponential and a conversion, and then enables a few
//! matrix instructions. Four rounds are in flight at once. The strategy knows two shapes of kernel, and leaves
//! all others alone.

use mird_mir::InstRef;
use mird_target::{Opcode, op};

use super::kinds::{Kinds, is_matrix};
use super::rules::{Link, Rule};
use super::{Group, Pipelines, View};

const CONVERSIONS: &[Opcode] = &[op::V_CVT_F16_F32_e32, op::V_CVT_I32_F32_e32];
/// The exponentials that one matrix instruction needs.
const ROUND: usize = 4;

/// What the region looks like.
struct Shape {
    /// The matrix instructions that one round enables: 2 in the small kernel, and 4 in the large.
    enabled: usize,
    exponentials: usize,
    /// The matrix instructions that depend on exponentials, some counted several times as in llc.
    products: usize,
    /// The first of each of their chains.
    chains: Vec<usize>,
    converts: bool,
    /// Whether other instructions lie between an exponential and its conversion.
    is_indirect: bool,
}

fn is_conversion(inst: InstRef<'_>) -> bool {
    CONVERSIONS.contains(&inst.opcode())
}

fn is_pack(inst: InstRef<'_>) -> bool {
    matches!(inst.opcode(), op::V_PACK_B32_F16_e64 | op::V_PERM_B32_e64)
}

impl Shape {
    fn of(view: &mut View<'_>, first_input: &mut Option<usize>) -> Option<Shape> {
        let (matrices, packs, conversions) = (view.all(is_matrix), view.all(is_pack), view.all(is_conversion));
        let mut exponentials = view.all(|inst| inst.desc().is_trans());
        exponentials.retain(|node| view.graph.nodes[*node].succs.len() < 7 && !packs.is_empty());
        let first_fed =
            |&node: &usize| Some((node, *matrices.iter().find(|matrix| view.graph.reaches(node, **matrix))?));
        let feeds: Vec<(usize, usize)> = exponentials.iter().filter_map(first_fed).collect();
        let &(sample, sample_product) = feeds.first()?;
        let mut products: Vec<usize> = feeds.iter().map(|(_, product)| *product).collect();
        for &matrix in &matrices {
            if !products.contains(&matrix) && exponentials.iter().any(|node| view.graph.reaches(*node, matrix)) {
                products.push(matrix);
            }
        }
        let conversion = conversions.into_iter().find(|conversion| view.graph.reaches(sample, *conversion));
        let mut chains = Vec::new();
        for &product in &products {
            if !chains.contains(&product) && view.preds(product, is_matrix).is_empty() {
                chains.push(product);
            }
        }
        *first_input =
            view.preds(*chains.first()?, |inst| inst.desc().is_ds() && inst.may_load()).pop().or(*first_input);
        let inputs = view.preds(sample_product, is_pack);
        let pack = *inputs.first()?;
        let needed = inputs.len() * exponentials.iter().filter(|node| view.graph.reaches(**node, pack)).count();
        let enabled =
            view.succs(pack, is_matrix).len() * packs.iter().filter(|pack| view.graph.reaches(sample, **pack)).count();
        (needed == ROUND && matches!((enabled, feeds.len()), (2, 32) | (4, 64))).then(|| Shape {
            enabled,
            exponentials: feeds.len(),
            products: products.len(),
            chains,
            converts: conversion.is_some_and(|from| products.iter().any(|product| view.graph.reaches(from, *product))),
            is_indirect: view.succs(sample, is_conversion).is_empty(),
        })
    }

    /// The matrix instruction at a position, with the chains taking turns.
    fn product(&self, position: usize) -> Link {
        Link { start: self.chains[position % self.chains.len()], steps: position / self.chains.len() }
    }

    fn multiply_adds(&self, count: usize, round: usize) -> Group {
        let group = Group::new(Kinds::VALU, count).with(Rule::LeadsTo(self.product(round * self.enabled)));
        group.with(Rule::OneOf(&[op::V_FMA_F32_e64, op::V_PK_FMA_F32]))
    }

    fn exponentials(&self, count: usize, round: usize) -> Group {
        let group = Group::new(Kinds::TRANS, count).with(Rule::LeadsTo(self.product(round * self.enabled)));
        group.with(Rule::WidelyRead { wanted: false, indirect: self.is_indirect })
    }

    /// One value's conversion from the group `distance` back, and the next two rounds' work for one value each.
    fn step(&self, distance: usize, round: usize) -> impl Iterator<Item = Group> {
        let source = if self.is_indirect { Rule::DependsOnGroup(distance) } else { Rule::ReadsGroup(distance) };
        let conversion = self.converts.then(|| Group::new(Kinds::VALU, 1).with(Rule::OneOf(CONVERSIONS)).with(source));
        conversion.into_iter().chain([self.multiply_adds(1, round + 1), self.exponentials(1, round)])
    }
}

pub(super) fn interleave(view: &mut View<'_>, first_input: &mut Option<usize>) -> Pipelines {
    let Some(shape) = Shape::of(view, first_input) else { return Pipelines::new() };
    let is_small = shape.enabled < ROUND;
    let reads = || first_input.filter(|_| !is_small).map(|first| Group::new(Kinds::DS_READ, 2).with(Rule::From(first)));
    let mut groups = vec![shape.multiply_adds(ROUND, 0), shape.multiply_adds(ROUND, 1)];
    groups.extend(reads());
    groups.push(shape.exponentials(ROUND, 0));
    groups.extend((0..ROUND).flat_map(|value| shape.step(1 + 3 * value, 1)));
    // The exponential that rescales every accumulator.
    let common = Group::new(Kinds::TRANS, 1).with(Rule::LeadsToAny(view.all(is_matrix)));
    groups.push(common.with(Rule::WidelyRead { wanted: true, indirect: shape.is_indirect }));

    let steps_per_product = ROUND / shape.enabled;
    let additions = (view.all(|inst| inst.opcode() == op::V_ADD_F32_e32).len() / shape.products).max(1);
    let turns =
        ((shape.exponentials - 2 * ROUND) / steps_per_product).min(shape.products.saturating_sub(2 * shape.enabled));
    for turn in 0..turns {
        groups.push(Group::new(Kinds::MATRIX, 1).with(Rule::Is(shape.product(turn))));
        groups.extend(is_small.then(|| Group::new(Kinds::VALU, additions).with(Rule::OneOf(&[op::V_ADD_F32_e32]))));
        groups.extend(reads().filter(|_| turn % 4 == 0));
        // The groups between an exponential and its conversion that belong to no step.
        let others = (steps_per_product * (turn + 1)).min(ROUND) + usize::from(reads().is_some());
        for value in turn * steps_per_product..(turn + 1) * steps_per_product {
            groups.extend(shape.step(3 * (ROUND - 1) + 1 + others + usize::from(value < ROUND), 2 + value / ROUND));
        }
    }
    let first_exponential = view.all(|inst| inst.desc().is_trans())[0];
    groups.push(Group::new(Kinds::MATRIX, 2 * shape.enabled).with(Rule::From(first_exponential + 1)));
    Pipelines::from([(0, groups)])
}
