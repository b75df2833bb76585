//! Finds the cycles with several entries among the members of a loop or function.

/// Each cycle's nodes, headers first and both parts sorted, with the number of its headers.
///
/// `members` is sorted in reverse post-order. Edges to its first `num_headers` nodes are left out.
pub fn find(
    members: &[usize],
    num_headers: usize,
    successors: impl Fn(usize) -> Vec<usize>,
) -> Vec<(Vec<usize>, usize)> {
    let mut predecessors = vec![Vec::new(); members.len()];
    for (from, node) in members.iter().enumerate() {
        for to in successors(*node).iter().filter_map(|to| members.binary_search(to).ok()) {
            if to >= num_headers {
                predecessors[to].push(from);
            }
        }
    }
    // In reverse post-order, the unclaimed nodes that reach a node are its strongly connected component.
    let mut component = vec![None; members.len()];
    let mut cycles = Vec::new();
    for root in 0..members.len() {
        let (mut nodes, mut work) = (Vec::new(), vec![root]);
        while let Some(node) = work.pop() {
            if component[node].is_none() {
                component[node] = Some(root);
                nodes.push(node);
                work.extend(&predecessors[node]);
            }
        }
        if nodes.len() > 1 {
            let is_entry = |node: usize| predecessors[node].iter().any(|from| component[*from] != Some(root));
            let closes_inner_cycle =
                |node: usize| predecessors[node].iter().any(|from| *from >= node && !is_entry(*from));
            let is_header = |node: usize| is_entry(node) || closes_inner_cycle(node);
            nodes.sort_by_cached_key(|node| (!is_header(*node), *node));
            let num_headers = nodes.iter().take_while(|node| is_header(**node)).count();
            cycles.push((nodes.iter().map(|node| members[*node]).collect(), num_headers));
        }
    }
    cycles
}
