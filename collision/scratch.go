package collision

import (
	"slices"

	"github.com/shoal/shoal/spatial"
)

// scratch is the memory of one job or one query. It is reused, so that a steady tick
// allocates nothing.
type scratch struct {
	candidates []proxy // the result of a gather

	// Working space within one call.
	slots, pieces []int32       // from the trees of the static index, and of a mesh
	runs          []spatial.Run // from a grid
	solids        []proxy       // of bodyMover.followSolids
	castHits      []castHit     // of shapeCast.run
	hits          []Hit         // of Space.AppendNearest
	pastHulls     []*hull       // of moveBack; those past the length are spare
	bullet        bullet

	// Output, which is collected once all the jobs are done.
	struck   []Struck  // by Move
	turns    []turn    // by Move
	pushes   []Push    // by Move
	contacts []Contact // by Detect, including those that Move made
}

// newScratch returns one for a worker, with room in its lists. A world that needs none pays for none.
func newScratch() *scratch {
	const capacity = 32
	return &scratch{
		candidates: make([]proxy, 0, capacity),
		solids:     make([]proxy, 0, capacity),
		slots:      make([]int32, 0, capacity),
		pieces:     make([]int32, 0, capacity),
		runs:       make([]spatial.Run, 0, capacity),
		contacts:   make([]Contact, 0, capacity),
	}
}

func (mem *scratch) clearOutput() {
	mem.struck = mem.struck[:0]
	mem.turns = mem.turns[:0]
	mem.pushes = mem.pushes[:0]
	mem.contacts = mem.contacts[:0]
}

// addContact records a contact. The normal points from b to a.
func (mem *scratch) addContact(a, b *proxy, normal vec, depth float64) {
	c := Contact{A: a.entity, B: b.entity, LayerA: a.layer, LayerB: b.layer, Normal: normal.toVec2(), Depth: float32(depth)}
	if c.A.Index() > c.B.Index() {
		c = c.swapped()
	}
	if len(mem.contacts) == cap(mem.contacts) {
		mem.contacts = slices.Grow(mem.contacts, len(mem.contacts)) // doubling leaves less garbage than append
	}
	mem.contacts = append(mem.contacts, c)
}
