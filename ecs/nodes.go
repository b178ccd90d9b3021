package ecs

import (
	"iter"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// Nodes visits entities one at a time, with components from chunks and pools
// alike.
//
// N is a struct with a pointer to each component wanted, and an Entity if that
// is wanted too. Its tags are those of a [Query]; an optional component that is
// absent is nil. A node points at the entity's own values, so all nodes of one
// entity share them.
type Nodes[N any] struct {
	sel selection // not embedded, since each N would get a wrapper for each of its methods
}

func (q *Nodes[N]) selected() *selection { return &q.sel }

// NodesOf returns a node query, and declares its reads and writes. It panics if N
// is not as [Nodes] says.
func NodesOf[N any](s Scope, filters ...Filter) *Nodes[N] {
	q := new(Nodes[N])
	q.sel.parse(s, schema.For[N](), schema.Pointer, filters)
	return q
}

// nodeBatch is how many nodes are made at a time. Making them apart from the
// caller's loop leaves that loop its registers, however many fields there are.
const nodeBatch = 128

// All yields the node of each entity that matches. Its pointers last until the
// next structural change; those made in the loop wait for its end. The order is
// that of [Query.Chunks], or of the smallest pool if the node needs any.
func (q *Nodes[N]) All() iter.Seq[N] {
	return func(yield func(N) bool) {
		var cur cursor
		var batch struct {
			nodes [nodeBatch]N
			_     [4]uintptr // room for writeNodesAVX2 to overshoot
		}
		q.sel.begin(&cur)
	loop:
		for {
			n := q.sel.fill(&cur, unsafe.Pointer(&batch), unsafe.Sizeof(batch.nodes[0]))
			if n == 0 {
				break
			}
			for i := range batch.nodes[:n] {
				if !yield(batch.nodes[i]) {
					break loop
				}
			}
		}
		q.sel.scope.endDefer()
	}
}

// AppendEntities appends the entities that [Nodes.All] would yield. Unlike that loop, one over
// the list may change the world at once.
func (q *Nodes[N]) AppendEntities(dst []Entity) []Entity { return q.sel.appendEntities(dst) }

func (q *selection) appendEntities(dst []Entity) []Entity {
	var cur cursor
	var buffer [nodeBatch]pick
	q.begin(&cur)
	for q.visit(&cur) {
		if !q.usesPools {
			dst = append(dst, cur.entities...)
			continue
		}
		for len(cur.entities) > 0 {
			batch := q.take(&cur, buffer[:])
			for _, p := range batch.picks {
				dst = append(dst, batch.entities[p.index])
			}
		}
	}
	q.scope.endDefer()
	return dst
}

// Get returns the node of e, and whether e matches. It ignores [Changed].
func (q *Nodes[N]) Get(e Entity) (node N, ok bool) {
	if !q.sel.scope.world.Alive(e) {
		return node, false
	}
	batch := q.sel.match([]Entity{e}, nil, make([]pick, 1))
	ok = len(batch.picks) == 1
	if ok {
		q.sel.gather(unsafe.Pointer(&node), 0, &batch)
	}
	return node, ok
}

// Single returns the node of the only entity that matches. It reports false if
// there is none, or more than one. It ignores [Changed].
func (q *Nodes[N]) Single() (node N, ok bool) {
	if q.sel.count() == 1 {
		q.sel.eachEntity(func(e Entity) { node, ok = q.Get(e) })
	}
	return node, ok
}

// Count returns how many entities match, whether or not they have [Changed].
func (q *Nodes[N]) Count() int { return q.sel.count() }

// DespawnAll despawns every entity that matches when the change is applied.
func (q *Nodes[N]) DespawnAll() { q.sel.submitDespawnAll() }

// fill writes the next nodes, of the given size, to batch, and returns how many.
func (q *selection) fill(cur *cursor, batch unsafe.Pointer, size uintptr) int {
	if q.usesPools {
		return q.fillByLookUp(cur, batch, size)
	}
	if len(cur.entities) == 0 && !q.visit(cur) {
		return 0
	}
	n := min(len(cur.entities), nodeBatch)
	q.fillRows(batch, size, &cur.lanes, cur.chunk, cur.chunk.rows-len(cur.entities), cur.entities[:n])
	cur.entities = cur.entities[n:]
	return n
}

// fillRowsGo writes the nodes of consecutive rows of a chunk, a field at a time.
func (q *selection) fillRowsGo(batch unsafe.Pointer, size uintptr, k *chunk, row int, entities []Entity) {
	if q.entity >= 0 {
		for i, e := range entities {
			*(*Entity)(unsafe.Add(batch, uintptr(q.entity)+uintptr(i)*size)) = e
		}
	}
	for i := range q.fields {
		f := &q.fields[i]
		address, step := f.addressAt(k, row)
		writeSeries(unsafe.Add(batch, f.offset), size, len(entities), address, step)
	}
}

// writeSeries writes n addresses that go up by a step, to places that lie stride bytes apart.
func writeSeries(dst unsafe.Pointer, stride uintptr, n int, address, step uintptr) {
	end := uintptr(n) * stride
	for offset := uintptr(0); offset < end; offset += stride {
		*(*uintptr)(unsafe.Add(dst, offset)) = address
		address += step
	}
}

// addressAt returns the address of a row's value and the step to the next: zeros if the
// chunk lacks the component. Such numbers may be stored as pointers, with no
// barrier, because the chunk keeps the values alive, and Go never moves them.
func (f *field) addressAt(k *chunk, row int) (address, step uintptr) {
	if col := f.columnAt(k.number()); col != nil {
		return uintptr(col.base) + uintptr(row)*f.Size, f.Size
	}
	return 0, 0
}
