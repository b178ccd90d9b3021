package savefile

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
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
	assets  []Asset
	format  int
}

// Asset is an asset that a world refers to.
type Asset struct {
	Name string
	// File is the one that it was read from, or "" if it had none.
	File string
}

// Assets returns the assets whose names the body holds. Format 1 has none.
func (b *Body) Assets() []Asset { return b.assets }

type list struct {
	ecs.ListHeader
	typ       *storedType
	count     int
	data      []byte
	byColumns bool // see columns.go
}

// reader also keeps count of the memory that is about to be taken.
type reader struct {
	wire.Reader
	budget int64
	format int
}

// since2 is Below for a number that format 1 lacks, where it is 0.
func (r *reader) since2(limit int) int {
	if r.format < 2 {
		return 0
	}
	return r.Below(limit)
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

// write returns the bytes of the body in pieces, so that long lists need not be copied.
func (b *Body) write() (pieces [][]byte) {
	w := make(wire.Writer, 0, 4096+3*len(b.world.Entities))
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
			l.writeHeader(&w, ecs.ListKind(kind))
			if len(l.data) < frameBytes {
				w = append(w, l.data...)
			} else {
				pieces = append(pieces, w, l.data)
				w = nil
			}
		}
	}
	w.Len(len(b.assets))
	for _, a := range b.assets {
		w.Text(a.Name)
		w.Text(a.File)
	}
	return append(pieces, w)
}

func readBody(data []byte, format int, limit int64) (*Body, error) {
	r := &reader{wire.Reader{Data: data}, limit, format}
	b := &Body{format: format}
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
		if kind == ecs.PrefabList && format < 2 {
			continue
		}
		for n := r.count(3, listCost); n > 0 && r.Err == nil; n-- {
			b.lists[kind] = append(b.lists[kind], b.readList(r, kind))
		}
	}
	if format >= 2 {
		for range r.count(2, 64) {
			b.assets = append(b.assets, Asset{r.Text(), r.Text()})
		}
	}
	return b, r.End()
}

func writeEntities(w *wire.Writer, entities []ecs.Entity) {
	w.Len(len(entities))
	out := *w // in a local, the loop needs no write barriers
	var previous uint32
	for _, e := range entities {
		out = binary.AppendVarint(out, int64(e.Index())-int64(previous))
		out = binary.AppendUvarint(out, e.Bits()>>32)
		previous = e.Index()
	}
	*w = out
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

// writeHeader writes all of a list but its data.
func (l *list) writeHeader(w *wire.Writer, kind ecs.ListKind) {
	w.Text(l.Name)
	w.Len(l.typ.index)
	switch kind {
	case ecs.ComponentList, ecs.PrefabList:
		w.Len(l.count)
		for _, run := range l.Runs {
			w.Len(run.First)
			w.Len(run.Len)
		}
		w.Byte(byte(l.Storage))
	case ecs.ResourceList:
		w.Uint(l.Sum)
		w.Bool(l.Fresh)
	case ecs.EventList:
		w.Len(l.count)
		w.Len(l.Batch)
		w.Len(len(l.Unread))
		for _, u := range l.Unread {
			w.Text(u.System)
			w.Len(u.Count)
		}
	}
	w.Len(len(l.data))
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
		l.Runs = readRuns(r, l.count, len(b.world.Entities))
		l.Storage = ecs.Storage(r.since2(2))
		l.byColumns = r.format >= 2
	case ecs.ResourceList:
		if r.format >= 2 {
			l.Sum = r.Uint()
			l.Fresh = r.Below(2) == 1
			r.Check(l.Sum == 0 || l.typ.kind == schema.Slice) // a subsystem is stored as bytes
		}
	case ecs.PrefabList:
		l.count = r.count(1, rowCost)
		l.Runs = readRuns(r, l.count, math.MaxInt32) // the world checks them
		l.Storage = ecs.Storage(r.Below(2))
	case ecs.EventList:
		l.count = r.count(l.typ.minBytes, rowCost)
		l.Batch = r.Below(l.count + 1)
		for range r.count(2, 64) {
			l.Unread = append(l.Unread, ecs.UnreadEvents{System: r.Text(), Count: r.Below(l.count + 1)})
		}
	}
	l.data = r.Bytes()
	if l.byColumns {
		r.Check(blocksOf(l.count)*l.typ.minBytes <= len(l.data))
	} else {
		r.Check(l.count*l.typ.minBytes <= len(l.data))
	}
	return l
}

func readRuns(r *reader, count, entities int) (runs []ecs.Run) {
	r.charge(count, rowCost)
	for count > 0 && r.Err == nil {
		first := r.Below(entities)
		n := r.Below(min(count, entities-first) + 1)
		if n > 0 {
			runs = append(runs, ecs.Run{First: first, Len: n})
		}
		count -= n
	}
	return runs
}
