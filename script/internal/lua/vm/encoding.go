package vm

import (
	"maps"
	"math"
	"slices"

	"github.com/shoal/shoal/internal/wire"
)

// This file writes and reads an image, in the format of docs/saves.md. The reader checks
// all that can be checked without code. link.go and verify.go check the rest.

// A value is written as one number, whose low bits say what the rest is.
const (
	asConstant = iota // nil, false, true, absent
	asWhole
	asString
	asNode
	asBits // nothing, and eight bytes follow

	formBits = 3
)

type imageWriter struct{ wire.Writer }

func (w *imageWriter) count(n int) { w.Uint(uint64(n)) }

func (w *imageWriter) value(v Value) {
	switch x := v.Float(); {
	case v >= absent:
		w.Uint(uint64(Nil-v)<<formBits + asConstant)
	case v.IsString():
		w.Uint(uint64(v.ref())<<formBits | asString)
	case v.isObject():
		w.Uint(uint64(v.ref())<<formBits | asNode)
	case v < number(1<<32) && x == float64(uint32(x)):
		w.Uint(uint64(x)<<formBits | asWhole)
	default:
		w.Uint(asBits)
		w.Fixed64(uint64(v))
	}
}

func (m *image) encode() []byte {
	var w imageWriter
	w.Uint(uint64(m.serial))
	w.Uint(uint64(m.weakDue))
	w.Uint(uint64(m.gone))
	w.count(len(m.strings))
	for _, s := range m.strings {
		w.Text(s)
	}
	w.count(len(m.views))
	for _, kind := range slices.Sorted(maps.Keys(m.views)) {
		w.count(kind)
		w.Text(m.views[kind])
	}
	w.count(len(m.files))
	for _, f := range m.files {
		w.file(f)
	}
	w.count(len(m.nodes))
	for i := range m.nodes {
		w.Byte(byte(m.nodes[i].kind))
	}
	for _, v := range m.roots {
		w.value(v)
	}
	var serial int64
	for i := range m.nodes {
		w.Int(int64(m.nodes[i].serial) - serial)
		serial = int64(m.nodes[i].serial)
		w.node(&m.nodes[i])
	}
	return w.Writer
}

func (w *imageWriter) file(f *file) {
	w.Text(f.name)
	w.Text(f.text)
	w.count(len(f.functions))
	for _, s := range f.functions {
		w.Text(s.name)
		w.Fixed64(s.hash)
		w.count(len(s.upvalues))
		for _, up := range s.upvalues {
			w.Text(up.name)
			w.Bool(up.outermost)
		}
	}
}

func (w *imageWriter) node(n *node) {
	w.count(len(n.values))
	for _, v := range n.values {
		w.value(v)
	}
	switch n.kind {
	case kindTable:
		w.value(n.link)
		w.Uint(uint64(n.size))
		w.Bool(n.shared)
		w.count(len(n.fields))
		for _, f := range n.fields {
			w.value(f.key)
			w.value(f.value)
		}
	case kindClosure:
		w.value(n.link)
		w.value(n.text)
		if n.isScript() {
			w.Uint(uint64(n.file))
			w.Uint(uint64(n.function))
		}
	case kindUserdata:
		w.value(n.link)
		w.value(n.text)
		w.Uint(uint64(n.size))
	case kindThread:
		w.Byte(byte(n.status))
		w.count(len(n.calls))
		for _, c := range n.calls {
			w.Uint(uint64(c.at))
			w.Uint(uint64(c.varargs))
			w.Uint(uint64(c.registers))
			w.Uint(c.tails)
			w.Bool(c.negated)
		}
	}
}

type imageReader struct {
	wire.Reader
	out    *image
	values slab[Value]
	fields slab[field]
}

// decodeImage undoes encode, in time and memory that are in proportion to the data.
func decodeImage(data []byte) (*image, error) {
	m := &image{views: map[int]string{}}
	r := &imageReader{Reader: wire.Reader{Data: data}, out: m}
	m.serial = r.upTo(maxSerial)
	m.weakDue = r.upTo(maxSerial)
	m.gone = r.upTo(maxSerial)
	m.strings = make([]string, r.Count(1))
	for i := range m.strings {
		m.strings[i] = r.Text()
	}
	for range r.Count(2) {
		kind := r.Below(ViewKinds)
		m.views[kind] = r.Text()
	}
	m.files = make([]*file, r.Count(3))
	for i := range m.files {
		m.files[i] = r.file()
	}
	m.nodes = make([]node, r.Count(4))
	for i := range m.nodes {
		m.nodes[i] = node{kind: kind(r.Byte()), link: Nil, text: Nil}
		r.Check(m.nodes[i].kind >= kindCell && m.nodes[i].kind <= kindTable)
	}
	for i := range m.roots {
		m.roots[i] = r.value()
		r.Check(m.roots[i].IsTable() || m.roots[i] == Nil || i == rootMain)
	}
	var serial int64
	for i := 0; i < len(m.nodes) && r.Err == nil; i++ {
		serial += r.Int()
		r.Check(serial > 0 && serial <= int64(m.serial))
		m.nodes[i].serial = uint32(serial)
		r.node(&m.nodes[i], tagged(tagThread, ref(i)) == m.roots[rootMain])
	}
	r.Check(m.roots[rootGlobals] != Nil && m.roots[rootRegistry] != Nil && m.roots[rootMain]>>48 == tagThread)
	return m, r.End()
}

func (r *imageReader) upTo(limit uint32) uint32 {
	n := r.Uint()
	r.Check(n <= uint64(limit))
	return uint32(n)
}

func (r *imageReader) flag() bool { return r.Below(2) == 1 }

func (r *imageReader) value() Value {
	code := r.Uint()
	n := code >> formBits
	switch form := code % (1 << formBits); {
	case r.Err != nil:
	case form == asConstant && n <= uint64(Nil-absent):
		return Nil - Value(n)
	case form == asWhole && n <= math.MaxUint32:
		return number(float64(n))
	case form == asString && n < uint64(len(r.out.strings)):
		return tagged(tagString, ref(n))
	case form == asNode && n < uint64(len(r.out.nodes)):
		return tagged(r.out.nodes[n].kind.tag(), ref(n))
	case code == asBits:
		v := Value(r.Fixed64())
		if v == Number(v.Float()) || v.isView() || v>>48 == tagEntity {
			return v
		}
	}
	r.Check(false)
	return Nil
}

// isPlain says whether a script could hold a value.
func (v Value) isPlain() bool { return v != absent && v>>48 != tagCell }

func allPlain(list []Value) bool {
	return !slices.ContainsFunc(list, func(v Value) bool { return !v.isPlain() })
}

func (r *imageReader) file() *file {
	f := &file{}
	f.name = r.Text()
	f.text = r.Text()
	f.functions = make([]signature, r.Count(10))
	for i := range f.functions {
		s := &f.functions[i]
		s.name = r.Text()
		s.hash = r.Fixed64()
		s.upvalues = make([]variable, r.Count(2))
		for j := range s.upvalues {
			s.upvalues[j].name = r.Text()
			s.upvalues[j].outermost = r.flag()
		}
	}
	f.seal()
	return f
}

func (r *imageReader) node(n *node, isMain bool) {
	n.values = r.values.take(r.Count(1))
	for i := range n.values {
		n.values[i] = r.value()
	}
	switch n.kind {
	case kindCell:
		r.Check(len(n.values) == 1 && allPlain(n.values))
	case kindTable:
		r.table(n)
	case kindClosure:
		r.closure(n)
	case kindUserdata:
		n.link = r.value()
		n.text = r.value()
		n.size = r.upTo(math.MaxUint32)
		r.Check(n.text.IsString() && len(n.values) == 1 && allPlain(n.values))
	case kindThread:
		r.thread(n, isMain)
	}
	r.Check(n.link == Nil || n.link.IsTable())
}

func (r *imageReader) table(n *node) {
	n.link = r.value()
	n.size = r.upTo(maxArena / word)
	n.shared = r.flag()
	r.Check(int(n.size) >= len(n.values) && allPlain(n.values))
	n.fields = r.fields.take(r.Count(2))
	for i := range n.fields {
		key := r.value()
		v := r.value()
		r.Check(v.isPlain() && key>>48 != tagCell && key != canonicalNaN && key == normal(key))
		n.fields[i] = field{key, v}
	}
}

func (r *imageReader) closure(n *node) {
	n.link = r.value()
	n.text = r.value()
	r.Check(n.link != Nil && len(n.values) <= math.MaxUint8)
	for _, v := range n.values {
		r.Check(v>>48 == tagCell)
	}
	if !n.isScript() {
		r.Check(n.text.IsString())
		return
	}
	n.file = uint32(r.Below(len(r.out.files)))
	if r.Err != nil {
		return
	}
	functions := r.out.files[n.file].functions
	n.function = uint32(r.Below(len(functions)))
	r.Check(r.Err == nil && len(n.values) == len(functions[n.function].upvalues))
}

func (r *imageReader) thread(n *node, isMain bool) {
	n.status = Status(r.Byte())
	n.calls = make([]call, r.Count(5))
	size := uint64(0)
	for i := range n.calls {
		c := &n.calls[i]
		c.at = r.upTo(maxCode)
		c.varargs = r.upTo(maxStack / word)
		c.registers = r.upTo(maxStack / word)
		c.tails = r.Uint()
		c.negated = r.flag()
		size += uint64(c.size())
	}
	switch {
	case isMain:
		r.Check(n.status == Running && size == 0 && len(n.values) < maxStack/word && allPlain(n.values))
	case n.status == Dead:
		r.Check(size == 0 && len(n.values) == 0)
	case size == 0: // it has not begun
		r.Check(n.status == Suspended && len(n.values) == 1 && allPlain(n.values))
	default:
		r.Check(n.status == Suspended && uint64(len(n.values)) == size && size <= maxStack/word)
	}
	if r.Err == nil {
		for _, values := range n.frames() {
			r.Check(values[0].IsFunction())
		}
	}
}
