package savefile

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/wire"
)

// decoder makes Go values of a file's bytes. Its methods take the shape that a
// value has in the file, the one that it has now, and the address of a zero value
// of the latter's Go type. They write through it only as that type.
type decoder struct {
	reader
	catalog
	body    *Body
	boxable map[string]reflect.Type
	matches map[[2]*shape][]*field // for each field of the first, that of the second
	made    map[madeKey]reflect.Value
	queue   []filling
	depth   int
	placed  bool // the error names its field

	owner     string   // the name of the list being read
	unmatched []string // the first few fields that were passed over
}

const mostUnmatched = 64

type madeKey struct {
	number int
	typ    reflect.Type
}

// filling is a pointer, slice or map that has been made, and waits for its values.
type filling struct {
	from, to *shape
	made     reflect.Value
	count    int
	data     []byte
}

func newDecoder(b *Body, boxable map[string]reflect.Type, limit int64) *decoder {
	return &decoder{
		reader: reader{budget: limit}, catalog: newCatalog(new([]*shape)), body: b, boxable: boxable,
		matches: map[[2]*shape][]*field{}, made: map[madeKey]reflect.Value{},
	}
}

// list returns the values of l as a slice of typ.
func (d *decoder) list(l *list, typ reflect.Type) (values reflect.Value, err error) {
	to := d.of(typ)
	d.owner = l.Name
	if d.Data = l.data; !d.charge(l.count, int64(to.size)) {
		return values, d.Err
	}
	values = reflect.MakeSlice(reflect.SliceOf(typ), l.count, l.count)
	d.values(l.shape, to, values.UnsafePointer(), l.count)
	for i := 0; d.End() == nil && i < len(d.queue); i++ {
		d.fill(d.queue[i])
	}
	d.queue = d.queue[:0]
	return values, d.Err
}

func (d *decoder) values(from, to *shape, p unsafe.Pointer, n int) {
	if from.least == 0 {
		return
	}
	for i := uintptr(0); i < uintptr(n) && d.Err == nil; i++ {
		d.value(from, to, unsafe.Add(p, i*to.size))
	}
}

func (d *decoder) value(from, to *shape, p unsafe.Pointer) {
	switch {
	case from.kind == float32Kind && to.kind == float32Kind:
		*(*uint32)(p) = d.Fixed32()
		return
	case from.kind.isNumber() && to.kind.isNumber():
		d.number(from.kind, reflect.NewAt(to.typ, p).Elem())
		return
	case from.kind != to.kind:
		d.Fail(fmt.Errorf("it is %v in the save and %v now: convert it in Saves.Migrate", from.kind, to.kind))
		return
	}
	switch to.kind {
	case boolKind:
		*(*bool)(p) = d.Below(2) == 1
	case stringKind:
		*(*string)(p) = d.Text()
	case entityKind:
		*(*ecs.Entity)(p) = ecs.EntityFromBits(d.Uint())
	case arrayKind:
		d.values(from.elem, to.elem, p, min(from.length, to.length))
		d.skip(from.elem, from.length-to.length)
	case structKind:
		d.fields(from, to, p)
	case anyKind:
		d.boxed(reflect.NewAt(to.typ, p).Elem())
	default:
		if made := d.object(from, to); made.IsValid() {
			reflect.NewAt(to.typ, p).Elem().Set(made)
		}
	}
}

// number converts between kinds of number. Into an integer, it must fit exactly.
func (d *decoder) number(from kind, dst reflect.Value) {
	switch from {
	case byteKind:
		setNumber(d, dst, uint64(d.Byte()))
	case intKind:
		setNumber(d, dst, d.Int())
	case uintKind:
		setNumber(d, dst, d.Uint())
	case float32Kind:
		setNumber(d, dst, float64(d.Float32()))
	case float64Kind:
		setNumber(d, dst, math.Float64frombits(d.Fixed64()))
	}
}

func setNumber[N int64 | uint64 | float64](d *decoder, dst reflect.Value, n N) {
	// What Go makes of a float that is out of range depends on the CPU, so the range comes first.
	f, isFloat := any(n).(float64)
	switch {
	case dst.CanFloat() && !dst.OverflowFloat(float64(n)):
		dst.SetFloat(float64(n))
	case dst.CanInt() && (!isFloat || math.Abs(f) < 1<<63) && N(int64(n)) == n && (n < 0) == (int64(n) < 0) && !dst.OverflowInt(int64(n)):
		dst.SetInt(int64(n))
	case dst.CanUint() && (!isFloat || f < 1<<64) && n >= 0 && N(uint64(n)) == n && !dst.OverflowUint(uint64(n)):
		dst.SetUint(uint64(n))
	default:
		d.Fail(fmt.Errorf("it is %v in the save, which type %v cannot hold: convert it in Saves.Migrate", n, dst.Kind()))
	}
}

func (d *decoder) fields(from, to *shape, p unsafe.Pointer) {
	for i, f := range d.match(from, to) {
		switch old := from.fields[i]; {
		case f == nil || f.shape.size == 0:
			d.skip(old.shape, 1)
		default:
			d.values(old.shape, f.shape, unsafe.Add(p, f.offset), 1)
		}
		if d.Err != nil {
			if !d.placed {
				d.Err, d.placed = fmt.Errorf("field %s: %w", from.fields[i].name, d.Err), true
			}
			return
		}
	}
}

func (d *decoder) match(from, to *shape) []*field {
	matched, ok := d.matches[[2]*shape{from, to}]
	if !ok && d.charge(len(from.fields), 8) {
		matched = make([]*field, len(from.fields))
		for j, f := range to.fields {
			if i := slices.IndexFunc(from.fields, func(old field) bool { return old.name == f.name }); i >= 0 {
				matched[i] = &to.fields[j]
			}
		}
		d.matches[[2]*shape{from, to}] = matched
		for i, f := range matched {
			if f == nil && len(d.unmatched) < mostUnmatched {
				d.unmatched = append(d.unmatched, cmp.Or(from.name, d.owner)+"."+from.fields[i].name)
			}
		}
	}
	return matched
}

// skip passes over n values, if n is above zero.
func (d *decoder) skip(s *shape, n int) {
	for ; n > 0 && s.least > 0 && d.Err == nil; n-- {
		switch s.kind {
		case boolKind, byteKind:
			d.Byte()
		case float32Kind:
			d.Fixed32()
		case float64Kind:
			d.Fixed64()
		case stringKind:
			d.Bytes()
		case arrayKind:
			d.skip(s.elem, s.length)
		case structKind:
			for _, f := range s.fields {
				d.skip(f.shape, 1)
			}
		case anyKind:
			d.unbox(func(held *shape, _ []byte) { d.skip(held, 1) })
		default:
			d.Uint()
		}
	}
}

// unbox reads the start of an interface and, unless it is nil, has its value read.
func (d *decoder) unbox(read func(held *shape, name []byte)) {
	if n := d.Below(len(d.body.shapes) + 1); n > 0 && d.Check(d.depth < mostDepth) {
		d.depth++
		read(d.body.shapes[n-1], d.Bytes())
		d.depth--
	}
}

func (d *decoder) boxed(dst reflect.Value) {
	d.unbox(func(held *shape, name []byte) {
		typ := d.boxable[held.boxedAs(string(name))]
		if typ == nil || !typ.AssignableTo(dst.Type()) {
			d.Fail(fmt.Errorf("it holds a %.80q, which is not in Saves.Types or does not fit there", name))
		} else if d.charge(1, int64(typ.Size())) {
			v := reflect.New(typ)
			d.values(held, d.of(typ), v.UnsafePointer(), 1)
			dst.Set(v.Elem())
		}
	})
}

// object reads a reference, and returns the pointer, slice or map, whose values
// come later. For nil it returns the zero Value.
func (d *decoder) object(from, to *shape) (made reflect.Value) {
	number := d.Below(len(d.body.objects) + 1)
	key := madeKey{number, to.typ}
	if made, ok := d.made[key]; ok || number == 0 {
		return made
	}
	r, count, each := wire.Reader{Data: d.body.objects[number-1]}, 1, int64(to.elem.size)
	switch to.kind {
	case sliceKind:
		count = r.Count(from.elem.least)
	case mapKind:
		count, each = r.Count(from.key.least+from.elem.least), to.entryCost()
		r.Check(count < 2 || from.key.least > 0)
	}
	if d.Fail(r.Err); !d.charge(1, objectCost+2*int64(len(r.Data))) || !d.charge(count, each) {
		return made
	}
	switch to.kind {
	case pointerKind:
		made = reflect.New(to.elem.typ)
	case sliceKind:
		made = reflect.MakeSlice(to.typ, count, count)
	case mapKind:
		made = reflect.MakeMapWithSize(to.typ, count)
	}
	if d.queue = append(d.queue, filling{from, to, made, count, r.Data}); to.keepsIdentity() {
		d.made[key] = made
	}
	return made
}

func (d *decoder) fill(f filling) {
	if d.Data = f.data; f.to.kind != mapKind {
		d.values(f.from.elem, f.to.elem, f.made.UnsafePointer(), f.count)
		return
	}
	for range f.count {
		key, value := reflect.New(f.to.key.typ), reflect.New(f.to.elem.typ)
		d.values(f.from.key, f.to.key, key.UnsafePointer(), 1)
		d.values(f.from.elem, f.to.elem, value.UnsafePointer(), 1)
		if !d.Check(key.Elem().Comparable()) {
			return
		}
		f.made.SetMapIndex(key.Elem(), value.Elem())
	}
}
