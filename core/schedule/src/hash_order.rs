//! The order in which llc walks a hash table of integers. A few of its decisions are made in that order.

/// Distinct keys, given as they were inserted, in the order of their buckets.
pub fn hash_order(keys: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut buckets = vec![None; 64];
    for (count, key) in keys.into_iter().enumerate() {
        if (count + 1) * 4 >= buckets.len() * 3 {
            let doubled = vec![None; buckets.len() * 2];
            std::mem::replace(&mut buckets, doubled).into_iter().flatten().for_each(|old| place(&mut buckets, old));
        }
        place(&mut buckets, key);
    }
    buckets.into_iter().flatten().collect()
}

fn place(buckets: &mut [Option<u32>], key: u32) {
    let (mut position, mut step) = (key.wrapping_mul(37) as usize % buckets.len(), 0);
    while buckets[position].is_some() {
        step += 1;
        position = (position + step) % buckets.len();
    }
    buckets[position] = Some(key);
}
