package savefile

import (
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/wire"
)

// decoder makes Go values of a file's bytes. Its methods take the type that a value
// has in the file, the one that it has now, and the address of a zero value of the
// latter. They write through it only as that type.
type decoder struct {
	reader
	body     *Body
	boxable  map[string]reflect.Type
	matches  map[typePair]*match
	declared func(reflect.Type) unsafe.Pointer
	made     map[objectKey]reflect.Value
	queue    []unfilledObject
	depth    int  // of interfaces inside interfaces
	placed   bool // the error names its field

	owner     string              // the name of the list being read
	unmatched []string            // the fields that were passed over
	assets    map[asset.ID]string // those that the values refer to, each with an owner
}

type typePair struct {
	from *storedType
	to   *schema.Type
}

type objectKey struct {
	number int
	typ    *schema.Type
}

// unfilledObject is a pointer, slice or map that has been made, and waits for its values.
type unfilledObject struct {
	typePair
	made  reflect.Value
	count int
	data  []byte
}

func (c Codec) newDecoder(b *Body) *decoder {
	return &decoder{
		reader: reader{budget: c.Limit}, body: b, boxable: c.boxable(), declared: c.Declared,
		matches: map[typePair]*match{}, made: map[objectKey]reflect.Value{}, assets: map[asset.ID]string{},
	}
}

// list returns the values of l as a slice of typ.
func (d *decoder) list(l *list, typ reflect.Type) (values reflect.Value, err error) {
	d.owner = l.Name
	d.Data = l.data
	if !d.charge(l.count, int64(typ.Size())) {
		return values, d.Err
	}
	values = reflect.MakeSlice(reflect.SliceOf(typ), l.count, l.count)
	if l.byColumns {
		d.columns(l.typ, schema.Of(typ), values.UnsafePointer(), l.count)
	} else {
		d.values(l.typ, schema.Of(typ), values.UnsafePointer(), l.count)
	}

	// Filling an object may add more to the queue. Each must use up its own bytes.
	for i := 0; d.End() == nil && i < len(d.queue); i++ {
		d.fill(d.queue[i])
	}
	d.queue = d.queue[:0]
	return values, d.Err
}

func (d *decoder) values(from *storedType, to *schema.Type, p unsafe.Pointer, n int) {
	if from.minBytes == 0 && (from.kind != schema.Struct || to.Kind != schema.Struct || to.Size == 0) {
		return // though a struct that had no fields may have some now
	}
	if from.kind == schema.Byte && to.Kind == schema.Byte && n <= len(d.Data) {
		d.Data = d.Data[copy(unsafe.Slice((*byte)(p), n), d.Data):]
		return
	}
	for i := 0; i < n && d.Err == nil; i++ {
		d.value(from, to, to.At(p, i))
	}
}

func (d *decoder) value(from *storedType, to *schema.Type, p unsafe.Pointer) {
	switch {
	case from.kind == schema.Float32 && to.Kind == schema.Float32:
		*(*uint32)(p) = d.Fixed32()
		return
	case from.kind == schema.Float64 && to.Kind == schema.Float64:
		*(*uint64)(p) = d.Fixed64()
		return
	case from.kind.IsNumber() && to.Kind.IsNumber():
		d.number(from.kind, to, p)
		if to.Role == schema.Assets {
			d.assets[asset.ID(to.LoadBits(p))] = d.owner
		}
		return
	case from.kind != to.Kind && !isEntityStoredAsStruct(from, to):
		d.Fail(mismatch(from, to))
		return
	}
	switch to.Kind {
	case schema.Bool:
		*(*bool)(p) = d.Below(2) == 1
	case schema.String:
		*(*string)(p) = d.Text()
	case schema.Entity:
		*(*ecs.Entity)(p) = ecs.EntityFromBits(d.Uint())
	case schema.Array:
		d.values(from.elem, to.Elem, p, min(from.length, to.Len))
		d.skip(from.elem, from.length-to.Len)
	case schema.Struct:
		d.fields(from, to, p)
	case schema.Interface:
		d.boxed(to.Value(p))
	default:
		if made := d.object(from, to); made.IsValid() {
			to.Value(p).Set(made)
		}
	}
}

func mismatch(from *storedType, to *schema.Type) error {
	return fmt.Errorf("it is %s in the save and %s now: convert it in Saves.Migrate", describe(from.kind), describe(to.Kind))
}

// isEntityStoredAsStruct recognises a type declared as "type Target ecs.Entity", which
// the first release stored as a struct of one number. The bytes are an entity's.
func isEntityStoredAsStruct(from *storedType, to *schema.Type) bool {
	return to.Kind == schema.Entity && len(from.fields) == 1 && from.fields[0].typ.kind == schema.Uint
}

// number converts between kinds of number. Into an integer, it must fit exactly.
func (d *decoder) number(from schema.Kind, to *schema.Type, p unsafe.Pointer) {
	switch from {
	case schema.Byte:
		setInteger(d, to, p, uint64(d.Byte()), to.Kind == from)
	case schema.Int:
		setInteger(d, to, p, d.Int(), to.Kind == from)
	case schema.Uint:
		setInteger(d, to, p, d.Uint(), to.Kind == from)
	case schema.Float32:
		setNumber(d, to.Value(p), float64(d.Float32()))
	case schema.Float64:
		setNumber(d, to.Value(p), math.Float64frombits(d.Fixed64()))
	}
}

// setInteger is setNumber, which it spares if the kind has not changed and the number fits.
func setInteger[N int64 | uint64](d *decoder, to *schema.Type, p unsafe.Pointer, n N, sameKind bool) {
	to.StoreBits(p, uint64(n))
	if !sameKind || to.LoadBits(p) != uint64(n) {
		setNumber(d, to.Value(p), n)
	}
}

func setNumber[N int64 | uint64 | float64](d *decoder, dst reflect.Value, n N) {
	if !schema.SetNumber(dst, n) {
		d.Fail(fmt.Errorf("it is %v in the save, which type %v cannot hold: convert it in Saves.Migrate", n, dst.Kind()))
	}
}

func (d *decoder) fields(from *storedType, to *schema.Type, p unsafe.Pointer) {
	m := d.match(from, to)
	for i, f := range m.fields {
		stored := from.fields[i]
		if f == nil || f.Type.Size == 0 {
			d.skip(stored.typ, 1)
		} else {
			d.values(stored.typ, f.Type, unsafe.Add(p, f.Offset), 1)
		}
		if d.Err != nil {
			d.place(stored.name)
			return
		}
	}
	m.fillMissing(to, cells{p, to.Size, 1})
}

// place puts the name of a field in the error, unless it has one.
func (d *decoder) place(field string) {
	if !d.placed && field != "" {
		d.Err = fmt.Errorf("field %s: %w", field, d.Err)
		d.placed = true
	}
}

// skip passes over n values, if n is above zero.
func (d *decoder) skip(s *storedType, n int) {
	for ; n > 0 && s.minBytes > 0 && d.Err == nil; n-- {
		switch s.kind {
		case schema.Bool, schema.Byte:
			d.Byte()
		case schema.Float32:
			d.Fixed32()
		case schema.Float64:
			d.Fixed64()
		case schema.String:
			d.Bytes()
		case schema.Array:
			d.skip(s.elem, s.length)
		case schema.Struct:
			for _, f := range s.fields {
				d.skip(f.typ, 1)
			}
		case schema.Interface:
			d.unbox(func(held *storedType, _ []byte) { d.skip(held, 1) })
		default:
			d.Uint()
		}
	}
}

// unbox reads the start of an interface and, unless it is nil, has its value read.
func (d *decoder) unbox(read func(held *storedType, name []byte)) {
	if n := d.Below(len(d.body.types) + 1); n > 0 && d.Check(d.depth < maxDepth) {
		d.depth++
		read(d.body.types[n-1], d.Bytes())
		d.depth--
	}
}

func (d *decoder) boxed(dst reflect.Value) {
	d.unbox(func(held *storedType, name []byte) {
		typ := d.boxable[held.boxedAs(string(name))]
		if typ == nil || !typ.AssignableTo(dst.Type()) {
			d.Fail(fmt.Errorf("it holds a %.80q, which is not in Saves.Types or does not fit there", name))
		} else if d.charge(1, int64(typ.Size())) {
			v := reflect.New(typ)
			d.values(held, schema.Of(typ), v.UnsafePointer(), 1)
			dst.Set(v.Elem())
		}
	})
}

// object reads a reference, and returns the pointer, slice or map, whose values
// come later. For nil it returns the zero Value.
func (d *decoder) object(from *storedType, to *schema.Type) (made reflect.Value) {
	number := d.Below(len(d.body.objects) + 1)
	key := objectKey{number, to}
	if made, ok := d.made[key]; ok || number == 0 {
		return made
	}

	// Find how many values it has, and charge for them before making any.
	r := wire.Reader{Data: d.body.objects[number-1]}
	count, each := 1, int64(to.Elem.Size)
	switch to.Kind {
	case schema.Slice:
		count = r.Count(from.elem.minBytes)
	case schema.Map:
		count = r.Count(from.key.minBytes + from.elem.minBytes)
		each = entryCost(to)
		r.Check(count < 2 || from.key.minBytes > 0)
	}
	d.Fail(r.Err)
	if !d.charge(1, objectCost+2*int64(len(r.Data))) || !d.charge(count, each) {
		return made
	}

	switch to.Kind {
	case schema.Pointer:
		made = reflect.New(to.Elem.Go)
	case schema.Slice:
		made = reflect.MakeSlice(to.Go, count, count)
	case schema.Map:
		made = reflect.MakeMapWithSize(to.Go, count)
	}
	d.queue = append(d.queue, unfilledObject{typePair{from, to}, made, count, r.Data})
	if keepsIdentity(to) {
		d.made[key] = made
	}
	return made
}

func (d *decoder) fill(o unfilledObject) {
	d.Data = o.data
	if o.to.Kind != schema.Map {
		d.values(o.from.elem, o.to.Elem, o.made.UnsafePointer(), o.count)
		return
	}
	for range o.count {
		key, value := reflect.New(o.to.Key.Go), reflect.New(o.to.Elem.Go)
		d.values(o.from.key, o.to.Key, key.UnsafePointer(), 1)
		d.values(o.from.elem, o.to.Elem, value.UnsafePointer(), 1)
		if !d.Check(key.Elem().Comparable()) {
			return
		}
		o.made.SetMapIndex(key.Elem(), value.Elem())
	}
}
