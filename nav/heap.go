package nav

// entry is a patch that waits to be examined.
type entry struct {
	total     int64 // the cost so far, plus the heuristic
	heuristic int64 // the estimate of the rest
	patch     patchID
}

// before prefers, among equals, the entry nearer the goal, which crosses open
// ground in a line rather than a flood.
func (e entry) before(other entry) bool {
	return e.total < other.total || e.total == other.total && e.heuristic < other.heuristic
}

// heap is a binary heap. container/heap would allocate for each entry.
type heap []entry

func (q *heap) push(e entry) {
	*q = append(*q, e)
	all := *q
	// Sift up: move parents down into the hole until e fits.
	i := len(all) - 1
	for ; i > 0 && e.before(all[(i-1)/2]); i = (i - 1) / 2 {
		all[i] = all[(i-1)/2]
	}
	all[i] = e
}

func (q *heap) pop() entry {
	all := *q
	last := len(*q) - 1
	first := all[0]
	moved := all[last]
	// Sift down: move children up into the hole until the last entry fits.
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && all[child+1].before(all[child]) {
			child++
		}
		if !all[child].before(moved) {
			break
		}
		all[i] = all[child]
		i = child
	}
	all[i] = moved
	*q = all[:last]
	return first
}
