//! Edges and latencies that express what the hardware, or the programmer, prefers.

mod clusters;
mod exports;
mod fences;
mod fusion;
mod groups;

use mird_analysis::PassResult;
use mird_analysis::alias::Aliases;
use mird_analysis::context::Cancel;
use mird_mir::Function;
use mird_target::Generation;

use crate::graph::Graph;

/// One way of adjusting a graph.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Shaping {
    /// Loads, and from GFX11 on stores, with neighbouring addresses go together.
    Clusters,
    /// `sched_barrier`, `sched_group_barrier` and `iglp_opt` are obeyed.
    Groups,
    /// An instruction that reads a condition follows the one that computes it.
    Fusion,
    /// Exports go together, positions first.
    Exports,
    /// Fences and barrier waits keep their distance from what they wait for.
    Fences,
}

/// What shaping remembers from one region of a function to the next.
#[derive(Default)]
pub struct Shaper {
    narrow_scopes: Option<fences::NarrowScopes>,
    groups: groups::Recipes,
    /// Whether the regions have been through a stage already.
    pub is_retry: bool,
}

impl Shaper {
    /// Adjusts a graph in each of the given ways, in order.
    pub fn apply(
        &mut self,
        shapings: &[Shaping],
        f: &Function,
        graph: &mut Graph,
        aliases: &mut Aliases,
        cancel: Cancel<'_>,
    ) -> PassResult {
        for shaping in shapings {
            match shaping {
                Shaping::Clusters => {
                    clusters::apply(f, graph, aliases, clusters::Of::Loads, cancel)?;
                    if f.subtarget.generation() >= Generation::Gfx11 {
                        clusters::apply(f, graph, aliases, clusters::Of::Stores, cancel)?;
                    }
                }
                Shaping::Groups => groups::apply(f, graph, &mut self.groups, self.is_retry, cancel)?,
                Shaping::Fusion => fusion::apply(f, graph),
                Shaping::Exports => exports::apply(f, graph),
                Shaping::Fences => fences::apply(f, graph, &mut self.narrow_scopes),
            }
        }
        Ok(())
    }
}
