//! Decides at which junctions a value should be in a register.
//!
//! Each block that uses the value votes, with its frequency, for a register or for the stack at its two
//! junctions. A block that the value crosses freely links its junctions, which then pull each other to their
//! side. Junctions change sides until none wants to.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::junctions::Junctions;

/// What a block wants at one of its ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Wish {
    Indifferent,
    Register,
    Stack,
    /// The register is taken there.
    MustStack,
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Side {
    #[default]
    Undecided,
    Register,
    Stack,
}

#[derive(Clone, Default)]
struct Node {
    for_register: u64,
    for_stack: u64,
    side: Side,
    links: SmallVec<[(usize, u64); 4]>,
    is_pending: bool,
}

/// A junction of more blocks than this starts with a small vote for the stack.
const CROWDED: usize = 100;
const STEPS_PER_JUNCTION: usize = 10;

/// One vote, with its buffers kept for the next.
#[derive(Default)]
pub struct Vote {
    nodes: Vec<Node>,
    is_crowded: FixedBitSet,
    active: FixedBitSet,
    pending: Vec<usize>,
    /// The junctions that the last step won for a register.
    pub won: Vec<usize>,
    /// The lead that a side needs.
    margin: u64,
    entry_frequency: u64,
}

impl Vote {
    pub fn new(junctions: &Junctions, entry_frequency: u64) -> Vote {
        let count = junctions.count();
        let mut is_crowded = FixedBitSet::with_capacity(count);
        is_crowded.extend((0..count).filter(|&junction| junctions.blocks(junction).len() > CROWDED));
        Vote {
            nodes: vec![Node::default(); count],
            is_crowded,
            active: FixedBitSet::with_capacity(count),
            margin: ((entry_frequency >> 13) + (entry_frequency >> 12 & 1)).max(1),
            entry_frequency,
            ..Vote::default()
        }
    }

    pub fn restart(&mut self) {
        self.active.clear();
        self.won.clear();
        for junction in self.pending.drain(..) {
            self.nodes[junction].is_pending = false;
        }
    }

    fn revisit(&mut self, junction: usize) {
        if !std::mem::replace(&mut self.nodes[junction].is_pending, true) {
            self.pending.push(junction);
        }
    }

    fn join(&mut self, junction: usize) -> &mut Node {
        self.revisit(junction);
        let node = &mut self.nodes[junction];
        if !self.active.put(junction) {
            node.for_register = 0;
            node.for_stack = if self.is_crowded[junction] { self.entry_frequency >> 4 } else { 0 };
            node.side = Side::Undecided;
            node.links.clear();
        }
        node
    }

    /// Casts a block's votes at its entry and its exit.
    pub fn cast(&mut self, junctions: [usize; 2], wishes: [Wish; 2], weight: u64) {
        for (junction, wish) in junctions.into_iter().zip(wishes).filter(|(_, wish)| *wish != Wish::Indifferent) {
            let node = self.join(junction);
            match wish {
                Wish::Register => node.for_register = node.for_register.saturating_add(weight),
                Wish::Stack => node.for_stack = node.for_stack.saturating_add(weight),
                _ => node.for_stack = u64::MAX,
            }
        }
    }

    /// Makes it cost `weight` for two junctions to differ.
    pub fn link(&mut self, [entry, exit]: [usize; 2], weight: u64) {
        for (from, to) in [(entry, exit), (exit, entry)].into_iter().filter(|_| entry != exit) {
            let links = &mut self.join(from).links;
            match links.iter_mut().find(|(other, _)| *other == to) {
                Some((_, sum)) => *sum = sum.saturating_add(weight),
                None => links.push((to, weight)),
            }
        }
    }

    /// Lets a junction choose its side. Returns whether it joined or left the register's.
    fn choose(&mut self, junction: usize) -> bool {
        let node = &self.nodes[junction];
        let (mut register, mut stack) = (node.for_register, node.for_stack);
        for &(other, weight) in &node.links {
            match self.nodes[other].side {
                Side::Register => register = register.saturating_add(weight),
                Side::Stack => stack = stack.saturating_add(weight),
                Side::Undecided => {}
            }
        }
        let side = if stack >= register.saturating_add(self.margin) {
            Side::Stack
        } else if register >= stack.saturating_add(self.margin) {
            Side::Register
        } else {
            Side::Undecided
        };
        let before = std::mem::replace(&mut self.nodes[junction].side, side);
        let has_crossed = (before == Side::Register) != (side == Side::Register);
        if has_crossed {
            for index in 0..self.nodes[junction].links.len() {
                let other = self.nodes[junction].links[index].0;
                if self.nodes[other].side != side {
                    self.revisit(other);
                }
            }
        }
        has_crossed
    }

    /// Counts the votes before any link is made. Returns whether a junction wants the register.
    pub fn first_count(&mut self) -> bool {
        let active = std::mem::take(&mut self.active);
        for junction in active.ones() {
            self.choose(junction);
            if self.nodes[junction].side == Side::Register {
                self.won.push(junction);
            }
        }
        self.active = active;
        !self.won.is_empty()
    }

    /// Lets junctions follow their neighbours.
    pub fn settle(&mut self) {
        self.won.clear();
        for _ in 0..self.nodes.len() * STEPS_PER_JUNCTION {
            let Some(junction) = self.pending.pop() else { break };
            self.nodes[junction].is_pending = false;
            if self.choose(junction) && self.nodes[junction].side == Side::Register {
                self.won.push(junction);
            }
        }
    }

    /// Whether the value is in the register at a junction.
    #[inline]
    pub fn is_in_register(&self, junction: usize) -> bool {
        self.active[junction] && self.nodes[junction].side == Side::Register
    }

    /// The junctions at which the value is in the register.
    pub fn winners(&self) -> impl Iterator<Item = usize> {
        self.active.ones().filter(|&junction| self.nodes[junction].side == Side::Register)
    }
}
