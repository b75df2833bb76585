//! `iglp_opt(1)`: the pipeline of a small matrix product that runs one wave at a time.
//!
//! LDS reads are spread among the first matrix instructions. Each LDS write then comes just before the global loads
//! that refill its registers, with matrix instructions between to keep that unit busy.

use rustc_hash::FxHashMap;

use super::kinds::{Kinds, is_matrix};
use super::rules::{Rule, is_permute};
use super::{Group, Pipelines, View};

/// Counts of LDS writes. They are taken in the first stage only, before any order has changed.
#[derive(Default)]
pub struct Writes {
    all: usize,
    /// Those whose data comes from `V_PERM`s.
    permuted: usize,
    /// Those of them that share their global loads with another.
    sharing: usize,
}

pub(super) fn single_wave(view: &View<'_>, writes: &mut Writes, is_retry: bool) -> Pipelines {
    if !is_retry {
        let mut stores = view.all(|inst| inst.desc().is_ds() && inst.may_store() && !inst.may_load());
        writes.all += stores.len();
        stores.retain(|store| !view.preds(*store, is_permute).is_empty());
        writes.permuted = stores.len();
        writes.sharing += count_sharing(view, &stores);
    }
    let matrix = || Group::new(Kinds::MATRIX, 1);
    let load = || Group::new(Kinds::VMEM_READ, 4);
    let refill = |distance| load().with(Rule::RefillsGroup(distance, Vec::new())).with(Rule::FitsOneLoad);
    let permute = || Group::new(Kinds::VALU, 4).with(Rule::PermutesForWrite(Vec::new()));
    let write = || Group::new(Kinds::DS_WRITE, 1);
    let permuted_write = || write().with(Rule::FollowsPrevious);

    let mut products = view.all(is_matrix);
    let mut pipelines = Pipelines::new();
    if writes.permuted != 0 && !products.is_empty() {
        pipelines.insert(0, products.iter().flat_map(|_| [matrix(), Group::new(Kinds::VALU, 2)]).collect());
    }
    products.truncate(4);
    let mut groups = vec![Group::new(Kinds::DS_READ, 4).with(Rule::LeadsToAny(products)), matrix()];
    for _ in 4..view.all(|inst| inst.desc().is_ds() && inst.may_load()).len() {
        groups.extend([Group::new(Kinds::DS_READ, 1), matrix()]);
    }
    for _ in writes.sharing..writes.permuted {
        groups.extend([permute(), permuted_write(), refill(1), matrix(), refill(3), matrix()]);
    }
    for _ in writes.permuted..writes.all {
        groups.extend([write(), load().with(Rule::FitsOneLoad), matrix()]);
    }
    for _ in 0..writes.sharing {
        groups.extend([permute(), permuted_write(), matrix(), permute(), permuted_write(), matrix()]);
        groups.extend([refill(2), matrix(), refill(4), matrix()]);
    }
    pipelines.insert(1, groups);
    pipelines
}

/// Counts the writes that form pairs, in which the second's inputs are refilled only by loads that the first's are.
fn count_sharing(view: &View<'_>, writes: &[usize]) -> usize {
    let mut owner_of: FxHashMap<usize, usize> = FxHashMap::default();
    let mut paired = Vec::new();
    for &write in writes {
        let permutes = view.preds(write, is_permute);
        let loads =
            permutes.iter().flat_map(|permute| view.succs(*permute, |inst| inst.desc().is_vmem() && inst.may_load()));
        let (mut partner, mut has_own_load) = (None, false);
        for load in loads {
            match owner_of.get(&load).copied().filter(|_| !has_own_load) {
                Some(owner) if paired.contains(&owner) => {
                    partner = None;
                    break;
                }
                Some(owner) => partner = Some(owner),
                None => {
                    has_own_load = true;
                    owner_of.insert(load, write);
                }
            }
        }
        paired.extend(partner.filter(|_| !has_own_load).into_iter().flat_map(|partner| [partner, write]));
    }
    paired.len()
}
