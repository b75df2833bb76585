//! The order in which a full build compiles functions.

/// The functions `0..count`, each after those that it calls, except where a call closes a cycle.
pub fn callees_first<I: Iterator<Item = usize>>(count: usize, callees: impl Fn(usize) -> I) -> Vec<usize> {
    let mut order = Vec::with_capacity(count);
    let mut seen = vec![false; count];
    let mut stack = Vec::new();
    for root in 0..count {
        let mut next = Some(root);
        loop {
            if let Some(function) = next.filter(|function| !std::mem::replace(&mut seen[*function], true)) {
                stack.push((function, callees(function)));
            }
            let Some((function, rest)) = stack.last_mut() else { break };
            next = rest.next();
            if next.is_none() {
                order.push(*function);
                stack.pop();
            }
        }
    }
    order
}
