package savefile

import (
	"math"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/wire"
)

// maxDepth bounds how deeply values lie inside one another, apart from those
// that a pointer, slice or map leads to.
const maxDepth = 100

// storedType is a type as a file describes it, which may be as an older version of
// the game had it. A migration renames its fields.
type storedType struct {
	kind      schema.Kind
	name      string // of a struct
	length    int    // of an array
	key, elem *storedType
	fields    []storedField
	index     int // in the file's table
	// size is that of a value in memory, and asset says that it is an asset's id. Format 1
	// has neither.
	size  int
	asset bool

	minBytes int // the fewest bytes that a value takes
	depth    int // 0 until measured
	// renames are those made since the type joined its body, each from and to.
	renames [][2]string
}

type storedField struct {
	name   string
	typ    *storedType
	offset int // in memory; 0 in format 1
}

// describe names a kind for an error.
func describe(k schema.Kind) string {
	if k.IsNumber() {
		return "a number"
	}
	return [...]string{
		schema.Opaque: "something that cannot be saved", schema.Bool: "a bool", schema.String: "a string",
		schema.Entity: "an entity", schema.Array: "an array", schema.Struct: "a struct", schema.Pointer: "a pointer",
		schema.Slice: "a slice", schema.Map: "a map", schema.Interface: "an interface",
	}[k]
}

// store returns the entry of a type in the file's table, and adds it if it is new.
func (e *encoder) store(t *schema.Type) *storedType {
	if t == nil || e.stored[t] != nil {
		return e.stored[t]
	}
	s := &storedType{kind: t.Kind, length: t.Len, index: len(e.body.types), size: int(t.Size), asset: t.Role == schema.Assets}
	e.stored[t] = s
	e.body.types = append(e.body.types, s)
	s.key = e.store(t.Key)
	s.elem = e.store(t.Elem)
	if t.Kind != schema.Struct {
		return s
	}
	s.name = structName(t)
	for _, f := range t.Fields {
		if !f.Transient {
			s.fields = append(s.fields, storedField{f.Name, e.store(f.Type), int(f.Offset)})
		}
	}
	return s
}

// measure sets minBytes and depth, and drops the fields that take no bytes, so that
// reading is never work for nothing. It reports whether s is of a sane size.
func (s *storedType) measure(above int) bool {
	if s.depth > 0 || above > maxDepth { // as it is for a struct inside itself
		return above+s.depth <= maxDepth
	}
	minBytes, depth := 1, 0
	switch s.kind {
	case schema.Float32:
		minBytes = 4
	case schema.Float64:
		minBytes = 8
	case schema.Array:
		if !s.elem.measure(above + 1) {
			return false
		}
		minBytes = s.length * s.elem.minBytes
		depth = s.elem.depth
	case schema.Struct:
		var kept []storedField
		minBytes = 0
		for _, f := range s.fields {
			if !f.typ.measure(above + 1) {
				return false
			}
			minBytes += f.typ.minBytes
			depth = max(depth, f.typ.depth)
			if f.typ.minBytes > 0 {
				kept = append(kept, f)
			}
		}
		s.fields = kept
	}
	s.minBytes = minBytes
	s.depth = depth + 1
	return minBytes < math.MaxInt32 && above+s.depth <= maxDepth
}

func writeTypes(w *wire.Writer, table []*storedType) {
	w.Len(len(table))
	for _, s := range table {
		s.write(w, func(part *storedType) int { return part.index })
	}
}

// write writes one entry of a table, in which its parts have the numbers that index gives.
func (s *storedType) write(w *wire.Writer, index func(*storedType) int) {
	w.Byte(byte(s.kind))
	w.Len(s.size)
	switch s.kind {
	case schema.Uint:
		w.Bool(s.asset)
	case schema.Array:
		w.Len(s.length)
	case schema.Map:
		w.Len(index(s.key))
	case schema.Struct:
		w.Text(s.name)
		w.Len(len(s.fields))
		for _, f := range s.fields {
			w.Text(f.name)
			w.Len(index(f.typ))
			w.Len(f.offset)
		}
	}
	if s.elem != nil {
		w.Len(index(s.elem))
	}
}

func readTypes(r *reader) []*storedType {
	// A type may refer to a later one, so all exist before any is read.
	table := make([]*storedType, r.count(1, 192))
	for i := range table {
		table[i] = &storedType{index: i}
	}
	for _, s := range table {
		s.kind = schema.Kind(r.Byte())
		s.size = r.since2(math.MaxInt32)
		switch s.kind {
		case schema.Uint:
			s.asset = r.since2(2) == 1
		case schema.Array:
			s.length = r.Below(math.MaxInt32)
			s.elem = table[r.Below(len(table))]
		case schema.Pointer, schema.Slice:
			s.elem = table[r.Below(len(table))]
		case schema.Map:
			s.key = table[r.Below(len(table))]
			s.elem = table[r.Below(len(table))]
		case schema.Struct:
			s.name = r.Text()
			for range r.count(2, 96) {
				s.fields = append(s.fields, storedField{name: r.Text(), typ: table[r.Below(len(table))], offset: r.since2(math.MaxInt32)})
			}
		}
		if !r.Check(s.kind >= schema.Bool && s.kind <= schema.Interface) {
			return nil
		}
	}
	for _, s := range table {
		if !r.Check(s.measure(0)) {
			return nil
		}
	}
	return table
}
