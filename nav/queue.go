package nav

// entry is a cell that waits to be examined.
type entry struct {
	total     int64 // the cost so far, plus the heuristic
	heuristic int64 // the estimate of the rest
	cell      int32
}

// before prefers, among equals, the entry nearer the goal, which crosses open
// ground in a line rather than a flood.
func (e entry) before(other entry) bool {
	return e.total < other.total || e.total == other.total && e.heuristic < other.heuristic
}

// queue is a binary heap. container/heap would allocate for each entry.
type queue []entry

func (q *queue) push(e entry) {
	*q = append(*q, e)
	heap := *q
	// Sift up: move parents down into the hole until e fits.
	i := len(heap) - 1
	for ; i > 0 && e.before(heap[(i-1)/2]); i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = e
}

func (q *queue) pop() entry {
	heap := *q
	last := len(*q) - 1
	first := heap[0]
	moved := heap[last]
	// Sift down: move children up into the hole until the last entry fits.
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(moved) {
			break
		}
		heap[i] = heap[child]
		i = child
	}
	heap[i] = moved
	*q = heap[:last]
	return first
}
