//! The stretches of code that each lexical scope covers.

use mird_ir::{MetadataId, MetadataKind};
use mird_mir::{DebugLoc, Function, Inst};
use rustc_hash::FxHashMap;

use crate::{SlotIndex, SlotIndexes};

/// Bounds each walk up the scopes, which wrong metadata could lead in a circle.
const MAX_DEPTH: usize = 10_000;

/// A function or block of the source, in one inlined copy.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scope {
    node: MetadataId,
    inlined_at: DebugLoc,
}

/// The call that a position was inlined at, if any.
pub fn inlined_at(f: &Function, position: DebugLoc) -> DebugLoc {
    Scope::of(f, position).map_or(DebugLoc::None, |scope| scope.inlined_at)
}

/// A node of the source's nesting, and those around it up to its function.
fn outward(f: &Function, node: MetadataId) -> impl Iterator<Item = (MetadataId, MetadataKind)> {
    let described = |node| Some((node, f.module.metadata(node)?.kind));
    let around = move |&(node, kind): &(MetadataId, MetadataKind)| {
        described(f.module.metadata(node)?.node("scope").filter(|_| kind != MetadataKind::Subprogram)?)
    };
    std::iter::successors(described(node), around)
        .take(MAX_DEPTH)
        .filter(|(_, kind)| *kind != MetadataKind::LexicalBlockFile)
}

impl Scope {
    fn of(f: &Function, position: DebugLoc) -> Option<Scope> {
        let (node, inlined_at) = match position {
            DebugLoc::None => return None,
            DebugLoc::Inline(id) => (f.pools.location(id).scope, f.pools.location(id).inlined_at),
            DebugLoc::Node(id) => {
                let location = f.module.debug_location(id)?;
                (location.scope, location.inlined_at.map_or(DebugLoc::None, DebugLoc::Node))
            }
        };
        Some(Scope { node: outward(f, node).next()?.0, inlined_at })
    }

    fn parent(self, f: &Function) -> Option<Scope> {
        outward(f, self.node).nth(1).map(|(node, _)| Scope { node, ..self }).or_else(|| Scope::of(f, self.inlined_at))
    }
}

/// The code of one scope so far.
#[derive(Default)]
struct Extent {
    ranges: Vec<(SlotIndex, SlotIndex)>,
    /// The number of the run of instructions that the last range ends with.
    last_run: usize,
}

/// The code of every scope, that of the scopes inside it included.
pub struct Scopes(FxHashMap<Scope, Extent>);

impl Scopes {
    /// An instruction without a position belongs to the scope of the one before it in its block.
    pub fn of(f: &Function, indexes: &SlotIndexes) -> Scopes {
        let mut runs: Vec<(DebugLoc, Inst, Inst)> = Vec::new();
        for &block in f.blocks() {
            let earlier = runs.len();
            for inst in f.bundles(block).map(|inst| f.inst(inst)).filter(|inst| !inst.desc().is_meta()) {
                match runs[earlier..].last_mut() {
                    Some((position, _, last)) if [DebugLoc::None, *position].contains(&inst.location()) => {
                        *last = inst.id
                    }
                    None if inst.location() == DebugLoc::None => {}
                    _ => runs.push((inst.location(), inst.id, inst.id)),
                }
            }
        }
        let mut extents = FxHashMap::<Scope, Extent>::default();
        let mut parents = FxHashMap::<Scope, Option<Scope>>::default();
        for (number, &(position, first, last)) in runs.iter().enumerate() {
            let start = if f.prev_inst(first).is_none() { indexes.before(f, first) } else { indexes.of(f, first) };
            let end = indexes.next_index(indexes.of(f, last));
            let parent = |scope: &Scope| *parents.entry(*scope).or_insert_with(|| scope.parent(f));
            for scope in std::iter::successors(Scope::of(f, position), parent).take(MAX_DEPTH) {
                let extent = extents.entry(scope).or_default();
                match extent.ranges.last_mut().filter(|_| extent.last_run + 1 >= number) {
                    Some(range) => range.1 = end,
                    None => extent.ranges.push((start, end)),
                }
                extent.last_run = number;
            }
        }
        Scopes(extents)
    }

    /// The stretches of the scope of a position, in order.
    pub fn ranges(&self, f: &Function, position: DebugLoc) -> &[(SlotIndex, SlotIndex)] {
        Scope::of(f, position).and_then(|scope| self.0.get(&scope)).map_or(&[], |extent| &extent.ranges)
    }
}
