//! Lists of neighbours for nodes that are numbered from 0, and walks over them.

use std::ops::Range;

/// One list for each node, all in one allocation.
pub(super) struct Adjacency<T> {
    /// Where each node's list starts, and then where the last one ends.
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy> Adjacency<T> {
    /// From `(node, item)` pairs. Each node's items keep their order.
    pub(super) fn new(nodes: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        // Counted two places on, so that filling a list moves its start to the right place.
        let mut starts = vec![0; nodes + 2];
        pairs.clone().for_each(|(node, _)| starts[node + 2] += 1);
        (2..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut items: Vec<T> = pairs.clone().map(|(_, item)| item).collect();
        for (node, item) in pairs {
            items[starts[node + 1]] = item;
            starts[node + 1] += 1;
        }
        starts.pop();
        Self { starts, items }
    }

    pub(super) fn of(&self, node: usize) -> &[T] {
        &self.items[self.starts[node]..self.starts[node + 1]]
    }

    pub(super) fn node_count(&self) -> usize {
        self.starts.len() - 1
    }
}

/// A depth-first walk. The last neighbour is walked first, so that in reverse postorder the
/// first target of a branch comes right after it.
pub(super) struct DepthFirst {
    pub(super) preorder: Vec<usize>,
    pub(super) postorder: Vec<usize>,
    /// For each node that was reached, the node that it was reached from.
    pub(super) parents: Vec<Option<usize>>,
}

impl DepthFirst {
    pub(super) fn walk(successors: &Adjacency<usize>, root: usize) -> Self {
        let mut parents = vec![None; successors.node_count()];
        parents[root] = Some(root);
        let [mut preorder, mut postorder] = [(); 2].map(|()| Vec::with_capacity(parents.len()));
        preorder.push(root);
        let mut path = Vec::with_capacity(parents.len());
        path.push((root, successors.of(root).iter()));
        while let Some((node, rest)) = path.last_mut() {
            match rest.rfind(|&&target| parents[target].is_none()) {
                Some(&target) => {
                    parents[target] = Some(*node);
                    preorder.push(target);
                    path.push((target, successors.of(target).iter()));
                }
                None => {
                    postorder.push(*node);
                    path.pop();
                }
            }
        }
        Self { preorder, postorder, parents }
    }
}

/// Numbers a forest so that each subtree is one run, which starts with its root. `order` has
/// each node after its parent. A node that it lacks gets an empty run.
pub(super) fn subtree_spans(order: &[usize], parents: &[Option<usize>]) -> Vec<Range<usize>> {
    let mut sizes = vec![1; parents.len()];
    for &node in order.iter().rev() {
        if let Some(parent) = parents[node] {
            sizes[parent] += sizes[node];
        }
    }
    // Each run grows as the node's children are placed.
    let (mut spans, mut forest) = (vec![0..0; parents.len()], 0..0);
    for &node in order {
        let outer = parents[node].map_or(&mut forest, |parent| &mut spans[parent]);
        let start = outer.end;
        outer.end += sizes[node];
        spans[node] = start..start + 1;
    }
    spans
}
