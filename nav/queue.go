package nav

// entry is a cell that waits to be examined.
type entry struct {
	total int64 // the cost so far, plus left
	left  int64 // the estimate of the rest
	cell  int32
}

// before prefers, among equals, the entry nearer the goal, which crosses open
// ground in a line rather than a flood.
func (e entry) before(other entry) bool {
	return e.total < other.total || e.total == other.total && e.left < other.left
}

// queue is a binary heap. container/heap would allocate for each entry.
type queue []entry

func (q *queue) push(e entry) {
	*q = append(*q, e)
	heap := *q
	i := len(heap) - 1
	for ; i > 0 && e.before(heap[(i-1)/2]); i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = e
}

func (q *queue) pop() entry {
	heap, last := *q, len(*q)-1
	first, moved := heap[0], heap[last]
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(moved) {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], *q = moved, heap[:last]
	return first
}
