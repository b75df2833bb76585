//! A topological order that follows new edges. It bounds each search for a path to the nodes between its ends.

use super::Node;

#[derive(Default)]
pub struct Order {
    sorted: Vec<u32>,
    position: Vec<u32>,
    /// The number of the last search that met each node.
    seen: Vec<u32>,
    search: u32,
    stack: Vec<u32>,
}

impl Order {
    /// Starts with `count` nodes in the order of their numbers.
    pub fn reset(&mut self, count: usize) {
        self.sorted.clear();
        self.sorted.extend(0..count as u32);
        self.position.clone_from(&self.sorted);
        self.seen.clear();
        self.seen.resize(count, 0);
        self.search = 0;
    }

    /// The nodes, each after its predecessors.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        self.sorted.iter().map(|node| *node as usize)
    }

    pub fn reaches(&mut self, nodes: &[Node], from: usize, to: usize) -> bool {
        let bound = self.position[to];
        if self.position[from] >= bound {
            return false;
        }
        self.search += 1;
        self.seen[from] = self.search;
        self.stack.clear();
        self.stack.push(from as u32);
        while let Some(node) = self.stack.pop() {
            for next in nodes[node as usize].succs.iter().map(|edge| edge.node()) {
                if next == to {
                    return true;
                }
                if self.position[next] < bound && std::mem::replace(&mut self.seen[next], self.search) != self.search {
                    self.stack.push(next as u32);
                }
            }
        }
        false
    }

    /// Makes `first` come before `second`, unless a path leads the other way.
    pub fn put_before(&mut self, nodes: &[Node], first: usize, second: usize) -> bool {
        let (low, high) = (self.position[second] as usize, self.position[first] as usize);
        if high < low {
            return true;
        }
        if self.reaches(nodes, second, first) {
            return false;
        }
        // What the failed search met goes after the rest.
        let mut free = low;
        for position in low..=high {
            let node = self.sorted[position];
            if self.seen[node as usize] == self.search {
                self.stack.push(node);
            } else {
                self.sorted[free] = node;
                free += 1;
            }
        }
        self.sorted[free..=high].copy_from_slice(&self.stack);
        (low..=high).for_each(|position| self.position[self.sorted[position] as usize] = position as u32);
        true
    }
}
