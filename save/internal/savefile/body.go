package savefile

import (
	"errors"
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/wire"
)

// What reading is charged, in bytes, besides the size of the values.
const (
	entityCost = 48
	rowCost    = 16
	objectCost = 160
	listCost   = 192
)

// ErrTooLarge is the error for a world that would take more memory than is allowed.
var ErrTooLarge = errors.New("it would take more memory than Saves.MaxBytes allows")

// Body is a world in a file's terms: its values are still bytes.
type Body struct {
	world   ecs.Contents // without its lists
	types   []*storedType
	objects [][]byte
	lists   [ecs.ListKinds][]*list
}

type list struct {
	ecs.ListHeader
	typ   *storedType
	count int
	data  []byte
}

// reader also keeps count of the memory that is about to be taken.
type reader struct {
	wire.Reader
	budget int64
}

// charge reports whether n things of a size may be made.
func (r *reader) charge(n int, size int64) bool {
	if size > 0 && int64(n) > r.budget/size {
		r.Fail(ErrTooLarge)
	} else {
		r.budget -= int64(n) * size
	}
	return r.Err == nil
}

// count is Count, for things that take size bytes of memory each.
func (r *reader) count(minBytes int, size int64) int {
	if n := r.Count(minBytes); r.charge(n, size) {
		return n
	}
	return 0
}

func (b *Body) write() (w wire.Writer) {
	w.Fixed64(b.world.Seed)
	w.Uint(b.world.Issued)
	writeEntities(&w, b.world.Entities)
	writeEntities(&w, b.world.Free)
	w.Len(len(b.world.Streams))
	for _, s := range b.world.Streams {
		w.Text(s.System)
		w.Fixed64(s.State)
	}
	writeTypes(&w, b.types)
	w.Len(len(b.objects))
	for _, o := range b.objects {
		w.Bytes(o)
	}
	for kind, lists := range b.lists {
		w.Len(len(lists))
		for _, l := range lists {
			l.write(&w, ecs.ListKind(kind))
		}
	}
	return w
}

func readBody(data []byte, limit int64) (*Body, error) {
	r := &reader{wire.Reader{Data: data}, limit}
	b := new(Body)
	b.world = ecs.Contents{Seed: r.Fixed64(), Issued: r.Uint(), Entities: readEntities(r), Free: readEntities(r)}
	for range r.count(9, 64) {
		b.world.Streams = append(b.world.Streams, ecs.RandState{System: r.Text(), State: r.Fixed64()})
	}
	b.types = readTypes(r)
	b.objects = make([][]byte, r.count(1, 24))
	for i := range b.objects {
		b.objects[i] = r.Bytes()
	}
	for kind := range ecs.ListKind(ecs.ListKinds) {
		for n := r.count(3, listCost); n > 0 && r.Err == nil; n-- {
			b.lists[kind] = append(b.lists[kind], b.readList(r, kind))
		}
	}
	return b, r.End()
}

func writeEntities(w *wire.Writer, entities []ecs.Entity) {
	w.Len(len(entities))
	var previous uint32
	for _, e := range entities {
		w.Int(int64(e.Index()) - int64(previous))
		w.Uint(e.Bits() >> 32)
		previous = e.Index()
	}
}

func readEntities(r *reader) []ecs.Entity {
	entities := make([]ecs.Entity, r.count(2, entityCost))
	var index int64
	for i := range entities {
		index += r.Int()
		generation := r.Uint()
		r.Check(uint64(index) <= math.MaxUint32 && generation <= math.MaxUint32)
		entities[i] = ecs.EntityFromBits(generation<<32 | uint64(index))
	}
	return entities
}

func (l *list) write(w *wire.Writer, kind ecs.ListKind) {
	w.Text(l.Name)
	w.Len(l.typ.index)
	switch kind {
	case ecs.ComponentList:
		w.Len(l.count)
		for rows := l.Rows; len(rows) > 0; {
			n := 1
			for n < len(rows) && rows[n] == rows[n-1]+1 {
				n++
			}
			w.Uint(uint64(rows[0]))
			w.Len(n)
			rows = rows[n:]
		}
	case ecs.EventList:
		w.Len(l.count)
		w.Len(l.Batch)
		w.Len(len(l.Unread))
		for _, u := range l.Unread {
			w.Text(u.System)
			w.Len(u.Count)
		}
	}
	w.Bytes(l.data)
}

func (b *Body) readList(r *reader, kind ecs.ListKind) *list {
	l := &list{ListHeader: ecs.ListHeader{Name: r.Text()}, count: 1}
	index := r.Below(len(b.types))
	if r.Err != nil {
		return l
	}
	l.typ = b.types[index]
	switch kind {
	case ecs.ComponentList:
		l.count = r.Below(len(b.world.Entities) + 1)
		l.Rows = readRows(r, l.count, len(b.world.Entities))
	case ecs.EventList:
		l.count = r.count(l.typ.minBytes, rowCost)
		l.Batch = r.Below(l.count + 1)
		for range r.count(2, 64) {
			l.Unread = append(l.Unread, ecs.UnreadEvents{System: r.Text(), Count: r.Below(l.count + 1)})
		}
	}
	l.data = r.Bytes()
	r.Check(l.count*l.typ.minBytes <= len(l.data))
	return l
}

func readRows(r *reader, count, entities int) []uint32 {
	if !r.charge(count, rowCost) {
		return nil
	}
	rows := make([]uint32, 0, count)
	for len(rows) < count && r.Err == nil {
		first := r.Below(entities)
		n := r.Below(min(count-len(rows), entities-first) + 1)
		for i := range n {
			rows = append(rows, uint32(first+i))
		}
	}
	return rows
}
