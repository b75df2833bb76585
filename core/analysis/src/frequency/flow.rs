//! Sends mass through each cycle and then through the function. Nodes are numbered in reverse post-order.

use mird_mir::{Block, Function};

use super::real::Real;
use super::{irreducible, shares};
use crate::Loops;

const WHOLE: u64 = u64::MAX;

/// A loop, an irreducible cycle, or the whole function, which has no header.
#[derive(Default)]
struct Cycle {
    /// Its headers, then its other nodes. An inner cycle is listed by its first header.
    members: Vec<usize>,
    num_headers: usize,
    /// The mass that comes back to each header.
    returning: Vec<u64>,
    /// Where the rest goes.
    exits: Vec<(usize, u64)>,
    trips: Real,
    /// What each member was when the cycle was solved.
    parts: Vec<Part>,
}

/// A member of a solved cycle, with the mass that reached it.
#[derive(Clone, Copy)]
enum Part {
    Node(usize, u64),
    Cycle(usize, u64),
}

#[derive(Clone, Copy)]
struct Node {
    /// The node that stands for it: itself, or the header of a solved cycle around it.
    leader: usize,
    /// The outermost solved cycle that it leads.
    leads: Option<usize>,
    /// The number of the last cycle attempt that had it as a member.
    attempt: usize,
    mass: u64,
}

struct Flow {
    edges: Vec<Vec<(usize, u64)>>,
    nodes: Vec<Node>,
    solved: Vec<Cycle>,
    attempts: usize,
}

/// The frequency of each block of `order`, which is the reverse post-order.
pub fn solve(f: &Function, loops: &Loops, order: &[Block]) -> Vec<Real> {
    let mut number = vec![usize::MAX; f.num_block_ids()];
    order.iter().enumerate().for_each(|(index, block)| number[block.0 as usize] = index);
    let edges_of = |block: &Block| {
        let successors = f[*block].successors().iter().enumerate();
        successors.map(|(index, to)| (number[to.0 as usize], u64::from(f[*block].probability(index).0))).collect()
    };
    let mut flow = Flow {
        edges: order.iter().map(edges_of).collect(),
        nodes: (0..order.len()).map(|leader| Node { leader, leads: None, attempt: 0, mass: 0 }).collect(),
        solved: Vec::new(),
        attempts: 0,
    };
    for id in loops.all() {
        let mut members: Vec<usize> = loops[id].blocks.iter().map(|block| number[block.0 as usize]).collect();
        members.retain(|node| *node != usize::MAX);
        members.sort_unstable();
        if !members.is_empty() {
            flow.solve_single_entry(members, 1);
        }
    }
    if !order.is_empty() {
        flow.solve_single_entry((0..order.len()).collect(), 0);
    }
    flow.multiply_out()
}

impl Flow {
    fn leader(&self, mut node: usize) -> usize {
        while self.nodes[node].leader != node {
            node = self.nodes[node].leader;
        }
        node
    }

    fn edges_from(&self, node: usize) -> &[(usize, u64)] {
        self.nodes[node].leads.map_or(&self.edges[node], |cycle| &self.solved[cycle].exits)
    }

    /// Solves a loop or the function, and first any irreducible cycles directly inside it.
    fn solve_single_entry(&mut self, members: Vec<usize>, num_headers: usize) {
        let mut cycle = Cycle { members, num_headers, ..Cycle::default() };
        if !self.send_from_first(&mut cycle) {
            let successors = |node: usize| self.edges_from(node).iter().map(|(to, _)| self.leader(*to)).collect();
            for (members, num_headers) in irreducible::find(&cycle.members, num_headers, successors) {
                self.solve_irreducible(Cycle { members, num_headers, ..Cycle::default() });
            }
            self.send_from_first(&mut cycle);
        }
        self.collapse(cycle);
    }

    fn send_from_first(&mut self, cycle: &mut Cycle) -> bool {
        cycle.members.retain(|node| self.nodes[*node].leader == *node);
        self.send(cycle, &[(cycle.members[0], WHOLE)])
    }

    /// Starts the headers off evenly, and then weights them by the mass that came back to each.
    fn solve_irreducible(&mut self, mut cycle: Cycle) {
        let mut headers: Vec<_> = cycle.members[..cycle.num_headers].iter().map(|header| (*header, 1)).collect();
        shares::divide(WHOLE, &mut headers);
        self.send(&mut cycle, &headers);
        headers = cycle.members.iter().copied().zip(cycle.returning.iter().copied()).collect();
        headers.retain(|(_, mass)| *mass != 0);
        shares::divide(WHOLE, &mut headers);
        headers.iter().for_each(|(header, mass)| self.nodes[*header].mass = *mass);
        self.collapse(cycle);
    }

    /// Passes mass on from member to member. Fails at an edge that leads back to one that is no header.
    fn send(&mut self, cycle: &mut Cycle, sources: &[(usize, u64)]) -> bool {
        self.attempts += 1;
        for &member in &cycle.members {
            self.nodes[member] = Node { attempt: self.attempts, mass: 0, ..self.nodes[member] };
        }
        sources.iter().for_each(|(source, mass)| self.nodes[*source].mass = *mass);
        cycle.returning = vec![0; cycle.num_headers];
        cycle.exits.clear();
        let mut targets = Vec::new();
        for (position, &member) in cycle.members.iter().enumerate() {
            targets.clear();
            targets.extend(self.edges_from(member).iter().map(|(to, weight)| (self.leader(*to), (*weight).max(1))));
            shares::divide(self.nodes[member].mass, &mut targets);
            for &(to, share) in &targets {
                if let Ok(header) = cycle.members[..cycle.num_headers].binary_search(&to) {
                    cycle.returning[header] = cycle.returning[header].saturating_add(share);
                } else if self.nodes[to].attempt != self.attempts {
                    cycle.exits.push((to, share));
                } else if to < member && position >= cycle.num_headers {
                    return false;
                } else {
                    self.nodes[to].mass = self.nodes[to].mass.saturating_add(share);
                }
            }
        }
        true
    }

    /// Turns a cycle whose mass is known into one node.
    fn collapse(&mut self, mut cycle: Cycle) {
        let leaving = cycle.returning.iter().fold(WHOLE, |left, mass| left.saturating_sub(*mass));
        // A cycle that nothing leaves is taken to run 4,096 times.
        cycle.trips =
            if leaving == 0 { Real::power_of_two(12) } else { Real::from_mass(WHOLE) / Real::from_mass(leaving) };
        let leader = cycle.members[0];
        for &member in &cycle.members {
            let Node { leads, mass, .. } = self.nodes[member];
            cycle.parts.push(leads.map_or(Part::Node(member, mass), |inner| Part::Cycle(inner, mass)));
            self.nodes[member].leader = leader;
        }
        self.nodes[leader].leads = Some(self.solved.len());
        self.solved.push(cycle);
    }

    /// Scales each cycle's members by how often the cycle runs, outermost first.
    fn multiply_out(mut self) -> Vec<Real> {
        let mut frequencies = vec![Real::default(); self.nodes.len()];
        while let Some(cycle) = self.solved.pop() {
            for part in cycle.parts {
                match part {
                    Part::Node(node, mass) => frequencies[node] = cycle.trips * Real::from_mass(mass),
                    Part::Cycle(inner, mass) => {
                        let inner = &mut self.solved[inner].trips;
                        *inner = cycle.trips * *inner * Real::from_mass(mass);
                    }
                }
            }
        }
        frequencies
    }
}
