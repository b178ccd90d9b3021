package spatial

// AppendPairs appends each pair of items that overlap, by [geom.Rect.Overlaps],
// once, with the item of the lower id first. If most items move on every tick
// and pairs are all that is wanted, a [Broadphase] is quicker.
func (t *Quadtree[T]) AppendPairs(dst [][2]T) [][2]T {
	return t.appendWithin(dst, &t.nodes[quadRoot])
}

// appendWithin appends the pairs of which both are in or under n.
func (t *Quadtree[T]) appendWithin(dst [][2]T, n *quadNode) [][2]T {
	for i := range n.entries {
		dst = t.appendAgainst(dst, &n.entries[i], n.entries[i+1:])
	}
	children := t.childrenOf(n)
	for i := range children {
		child := &children[i]
		dst = t.appendWithin(dst, child)
		dst = t.appendAcross(dst, n.entries, child)
		for j := range i {
			dst = t.appendBetween(dst, child, &children[j])
		}
	}
	return dst
}

// appendBetween appends the pairs of which one is in or under a, and the other b.
func (t *Quadtree[T]) appendBetween(dst [][2]T, a, b *quadNode) [][2]T {
	if !rectsOverlap(&a.bounds, &b.bounds) {
		return dst
	}
	// Descend into the larger of the two that has children.
	if a.children == 0 || b.children != 0 && b.depth < a.depth {
		a, b = b, a
	}
	dst = t.appendAcross(dst, a.entries, b)
	children := t.childrenOf(a)
	for i := range children {
		dst = t.appendBetween(dst, &children[i], b)
	}
	return dst
}

// appendAcross appends the pairs of which one is among entries, and the other
// in or under n.
func (t *Quadtree[T]) appendAcross(dst [][2]T, entries []quadEntry, n *quadNode) [][2]T {
	for i := range entries {
		if rectsOverlap(&entries[i].box, &n.bounds) {
			dst = t.appendAgainst(dst, &entries[i], n.entries)
			children := t.childrenOf(n)
			for j := range children {
				dst = t.appendAcross(dst, entries[i:i+1], &children[j])
			}
		}
	}
	return dst
}

// appendAgainst appends the pairs of e and one of others.
func (t *Quadtree[T]) appendAgainst(dst [][2]T, e *quadEntry, others []quadEntry) [][2]T {
	box := e.box
	for i := range others {
		if other := &others[i]; rectsOverlap(&box, &other.box) {
			dst = append(dst, [2]T{t.items[min(e.id, other.id)], t.items[max(e.id, other.id)]})
		}
	}
	return dst
}
