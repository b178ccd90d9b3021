package ecs

import (
	"iter"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// Query visits entities a chunk at a time, which is the fastest way.
//
// C is a struct with a slice of each component wanted, and a []Entity if that is
// wanted too. The tag `ecs:"read"` declares a slice as only read, and with
// `ecs:"optional"` it is nil in chunks that lack the component. The two combine
// with a comma.
type Query[C any] struct {
	sel      selection // not embedded: see Nodes
	parallel *parallelRun[C]
}

// QueryOf returns a chunk query, and declares its reads and writes. It panics if
// C is not as [Query] says, or if it holds or filters on a [Sparse] component.
func QueryOf[C any](s Scope, filters ...Filter) *Query[C] {
	q := new(Query[C])
	q.sel.parse(s, schema.For[C](), schema.Slice, filters)
	return q
}

// Chunks yields each chunk that matches. Its slices have one length, above zero,
// and last until the next structural change; those made in the loop wait for its
// end. The order depends only on what the world holds: archetypes with fewer
// components come first, then by the components' names.
func (q *Query[C]) Chunks() iter.Seq[C] {
	return func(yield func(C) bool) {
		var cur cursor
		var c C
		q.sel.begin(&cur)
		for q.sel.next(&cur, unsafe.Pointer(&c)) || q.sel.visitAndBind(&cur, unsafe.Pointer(&c)) {
			if !yield(c) {
				break
			}
		}
		q.sel.scope.endDefer()
	}
}

// Count returns how many entities match, whether or not they have [Changed].
func (q *Query[C]) Count() int { return q.sel.count() }

// DespawnAll despawns every entity that matches when the change is applied.
func (q *Query[C]) DespawnAll() { q.sel.submitDespawnAll() }

// next is the fast path of visitAndBind, in one pass and with no call: the next chunk
// has rows, and no change is watched. It reports false if that is not so.
func (q *selection) next(cur *cursor, c unsafe.Pointer) bool {
	at := uint(cur.at)
	if at >= uint(len(cur.chunks)) || q.watched != nil {
		return false
	}
	k := cur.chunks[at].chunk
	number := uint(cur.chunks[at].number)
	rows := k.rows
	if rows == 0 {
		return false
	}
	cur.at++

	// Addresses are stored as numbers: see field.addressAt.
	if q.entity >= 0 {
		*(*[3]uintptr)(unsafe.Add(c, q.entity)) = [...]uintptr{uintptr(unsafe.Pointer(unsafe.SliceData(k.entities))), uintptr(rows), uintptr(rows)}
	}
	for _, f := range q.fields {
		slice := (*[3]uintptr)(unsafe.Add(c, f.offset))
		columns := f.columns
		if number < uint(len(columns)) && columns[number].base != nil {
			slice[0], slice[1], slice[2] = uintptr(columns[number].base), uintptr(rows), uintptr(rows)
			if f.write {
				columns[number].touch()
			}
		} else {
			*slice = [3]uintptr{}
		}
	}
	return true
}

func (q *selection) visitAndBind(cur *cursor, c unsafe.Pointer) bool {
	ok := q.visit(cur)
	if ok {
		q.bind(c, cur.chunk)
	}
	return ok
}

// bind points the slices of the query's struct at a chunk. parse has checked that
// each field at these offsets is a slice of the column's type.
func (q *selection) bind(c unsafe.Pointer, k *chunk) {
	if q.entity >= 0 {
		*(*[]Entity)(unsafe.Add(c, q.entity)) = k.entities[:k.rows:k.rows]
	}
	for i := range q.fields {
		f := &q.fields[i]
		var s schema.SliceHeader
		if col := f.columnAt(k.number()); col != nil {
			s = schema.SliceHeader{Data: col.base, Len: k.rows, Cap: k.rows}
		}
		*(*schema.SliceHeader)(unsafe.Add(c, f.offset)) = s
	}
}

func (q *Query[C]) selected() *selection { return &q.sel }
