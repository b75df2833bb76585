//! The source position of an instruction that stands for two.

use mird_ir::{DebugLocation, MetadataId, MetadataKind};
use mird_mir::{DebugLoc, Function, InlineLocation};

/// Chains of scopes and of inlined calls are cut off here, in case the metadata has a cycle.
const DEEPEST: usize = 1024;

fn read(f: &Function, location: DebugLoc) -> Option<InlineLocation> {
    match location {
        DebugLoc::None => None,
        DebugLoc::Inline(id) => Some(*f.pools.location(id)),
        DebugLoc::Node(id) => {
            let DebugLocation { line, column, scope, inlined_at } = f.module.debug_location(id)?;
            let inlined_at = inlined_at.map_or(DebugLoc::None, DebugLoc::Node);
            Some(InlineLocation { line, column, scope, inlined_at, is_implicit_code: false })
        }
    }
}

/// The module's own node for a position if it has one, and otherwise one that is written in place.
fn intern(f: &mut Function, (line, column): (u32, u32), scope: MetadataId, inlined_at: DebugLoc) -> DebugLoc {
    let node = |inlined_at| f.module.find_location(DebugLocation { line, column, scope, inlined_at });
    let known = match inlined_at {
        DebugLoc::None => node(None),
        DebugLoc::Node(call) => node(Some(call)),
        DebugLoc::Inline(_) => None,
    };
    let position = InlineLocation { line, column, scope, inlined_at, is_implicit_code: false };
    known.map_or_else(|| DebugLoc::Inline(f.pools.add_location(position)), DebugLoc::Node)
}

/// A scope and those around it, up to its subprogram.
fn scopes(f: &Function, scope: MetadataId) -> impl Iterator<Item = MetadataId> + '_ {
    let parent =
        |id: &MetadataId| f.module.metadata(*id).filter(|node| node.kind != MetadataKind::Subprogram)?.node("scope");
    std::iter::successors(Some(scope), parent).take(DEEPEST)
}

/// A position and the calls that it was inlined through, innermost first.
fn calls(f: &Function, location: DebugLoc) -> Vec<InlineLocation> {
    std::iter::successors(read(f, location), |inner| read(f, inner.inlined_at)).take(DEEPEST).collect()
}

/// Whether a location names a line or a column, and not only a scope.
pub fn has_position(f: &Function, location: DebugLoc) -> bool {
    read(f, location).is_some_and(|location| (location.line, location.column) != (0, 0))
}

/// What two positions have in common: the nearest scope, and the line and column if they agree.
pub fn merge_locations(f: &mut Function, a: DebugLoc, b: DebugLoc) -> DebugLoc {
    if a == b {
        return a;
    }
    let (ours, theirs) = (calls(f, a), calls(f, b));
    let Some(innermost) = ours.first().filter(|_| !theirs.is_empty()) else { return DebugLoc::None };
    let body = |position: &InlineLocation| (scopes(f, position.scope).last(), position.inlined_at);
    let shared = |(j, other)| Some((ours.iter().position(|own| body(own) == body(other))?, j));
    let Some((i, j)) = theirs.iter().enumerate().find_map(shared) else {
        return intern(f, (0, 0), innermost.scope, DebugLoc::None);
    };
    // From the innermost body that both lie in, go inwards for as long as they are in the same subprogram.
    let mut merged = ours[i].inlined_at;
    for (own, other) in ours[..=i].iter().rev().zip(theirs[..=j].iter().rev()) {
        let common = scopes(f, other.scope).find(|scope| scopes(f, own.scope).any(|outer| outer == *scope));
        let Some(scope) = common else { break };
        let file = |scope| f.module.metadata(scope).and_then(|node| node.node("file"));
        let position = if file(own.scope) != file(other.scope) || own.line != other.line {
            (0, 0)
        } else {
            (own.line, if own.column == other.column { own.column } else { 0 })
        };
        merged = intern(f, position, scope, merged);
    }
    merged
}
