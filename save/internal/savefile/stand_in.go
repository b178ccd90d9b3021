package savefile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/wire"
)

// A stand-in is a Go type made from a stored one, for values whose own type the game has not
// used yet. It has the same fields at the same offsets, so it hashes as the real type does,
// and is saved again as it was read.

// maxStandInTypes bounds the types that one stand-in leads to. They are never freed.
const maxStandInTypes = 4096

var errNoStandIn = errors.New("the game has not used it yet, and its type cannot be kept without: name it while setting up, or drop it in Saves.Migrate")

// standInMark is the type of the first field of a stand-in struct. The field has the stable
// name of the stored struct.
type standInMark struct{}

// structName returns the name that a file gives a struct.
func structName(t *schema.Type) string {
	switch {
	case t.Go.Name() != "":
		return t.Name()
	case len(t.Fields) > 0 && t.Fields[0].Type.Go == reflect.TypeFor[standInMark]() && t.Fields[0].Named:
		return t.Fields[0].Name
	}
	return ""
}

// standInMaker makes the stand-in of one stored type, and of those that it leads to.
type standInMaker struct {
	*reader
	order   []*storedType       // the types, as they were found
	numbers map[*storedType]int // their places in order
	digest  [sha256.Size]byte   // of them all, which sets their stand-ins apart from others
	made    map[*storedType]reflect.Type
	// erased has the fields of structs that hold references. Since those may lead back to
	// the struct, it is made with untyped pointers, which are given their types at the end.
	erased []erasedField
}

type erasedField struct {
	schema.FieldOf
	typ *storedType
}

// standIn returns the stand-in of a type: the same one each time, for one description.
func (r *reader) standIn(root *storedType) reflect.Type {
	m := standInMaker{reader: r, numbers: map[*storedType]int{}, made: map[*storedType]reflect.Type{}}
	m.digest = sha256.Sum256(m.describe(root))
	if len(m.order) > maxStandInTypes {
		r.Fail(errNoStandIn)
	}
	typ := m.typeOf(root, false, 0)
	fields := map[schema.FieldOf]reflect.Type{}
	for i := 0; i < len(m.erased); i++ { // which grows meanwhile
		f := m.erased[i]
		fields[f.FieldOf] = m.typeOf(f.typ, false, 0)
	}
	if r.Err == nil {
		schema.Retype(fields)
	}
	return typ
}

// describe numbers the types that root leads to, and returns them as a table of their own.
func (m *standInMaker) describe(root *storedType) (w wire.Writer) {
	number := func(s *storedType) int {
		if _, ok := m.numbers[s]; !ok {
			m.numbers[s] = len(m.order)
			m.order = append(m.order, s)
		}
		return m.numbers[s]
	}
	number(root)
	for i := 0; i < len(m.order); i++ {
		m.order[i].write(&w, number)
	}
	return w
}

// typeOf returns the Go type of s. With erase, its references do not say what they lead to.
// After a failure it returns any type.
func (m *standInMaker) typeOf(s *storedType, erase bool, depth int) reflect.Type {
	if depth > maxDepth { // as for a slice of itself
		m.Fail(errNoStandIn)
	}
	switch {
	case m.Err != nil:
		return reflect.TypeFor[byte]()
	case s.kind == schema.Struct:
		return m.structOf(s)
	case s.kind == schema.Array:
		elem := m.typeOf(s.elem, erase, depth+1)
		if !m.charge(s.length, layoutCost*max(int64(elem.Size()), 1)) {
			return elem
		}
		return reflect.ArrayOf(s.length, elem)
	case erase && s.kind == schema.Slice:
		return reflect.TypeFor[[]byte]()
	case erase && s.elem != nil:
		return reflect.TypeFor[unsafe.Pointer]()
	case s.kind == schema.Pointer:
		return reflect.PointerTo(m.typeOf(s.elem, false, depth+1))
	case s.kind == schema.Slice:
		return reflect.SliceOf(m.typeOf(s.elem, false, depth+1))
	case s.kind == schema.Map:
		return m.mapOf(s, depth)
	}
	return plainType(s)
}

// layoutCost is what a byte of a stand-in is charged, for the tables that describe its type.
const layoutCost = 16

func (m *standInMaker) mapOf(s *storedType, depth int) reflect.Type {
	key := m.typeOf(s.key, false, depth+1)
	if !m.Check(key.Comparable()) || !m.charge(1, objectCost) {
		return key
	}
	return reflect.MapOf(key, m.typeOf(s.elem, false, depth+1))
}

func (m *standInMaker) structOf(s *storedType) reflect.Type {
	if typ := m.made[s]; typ != nil {
		return typ
	}
	var fields []reflect.StructField
	end := 0
	add := func(typ reflect.Type, tag string) {
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(len(fields)), Type: typ, Tag: reflect.StructTag(tag)})
		end += int(typ.Size())
	}
	padTo := func(offset int) { // over padding, and the fields that are not saved
		if offset > end && m.charge(offset-end, layoutCost) {
			add(reflect.ArrayOf(offset-end, reflect.TypeFor[byte]()), `ecs:"-"`)
		}
	}
	add(reflect.TypeFor[standInMark](), fmt.Sprintf(`ecs:"-" name:%q of:"%x %d"`, s.name, m.digest, m.numbers[s]))
	var erased []erasedField
	for _, f := range s.fields {
		padTo(f.offset)
		typ := m.typeOf(f.typ, true, 0)
		m.charge(int(typ.Size()), layoutCost)
		if f.typ.elem != nil {
			erased = append(erased, erasedField{schema.FieldOf{Index: len(fields)}, f.typ})
		}
		add(typ, fmt.Sprintf("name:%q", f.name))
	}
	padTo(s.size)
	if m.Err != nil {
		return reflect.TypeFor[byte]()
	}
	m.made[s] = reflect.StructOf(fields)
	for _, f := range erased {
		f.Struct = m.made[s]
		m.erased = append(m.erased, f)
	}
	return m.made[s]
}

// plainType returns the Go type of a stored one that has no parts. Format 1 does not say
// how wide an integer was, so there it is the widest.
func plainType(s *storedType) reflect.Type {
	type sized struct {
		kind schema.Kind
		size int
	}
	examples := map[sized]any{
		{schema.Int, 1}: int8(0), {schema.Int, 2}: int16(0), {schema.Int, 4}: int32(0), {schema.Int, 0}: int64(0),
		{schema.Uint, 2}: uint16(0), {schema.Uint, 4}: uint32(0), {schema.Uint, 0}: uint64(0),
		{schema.Bool, 0}: false, {schema.Byte, 0}: byte(0), {schema.Float32, 0}: float32(0), {schema.Float64, 0}: 0.0,
		{schema.String, 0}: "", {schema.Entity, 0}: ecs.Entity{},
	}
	switch example, ok := examples[sized{s.kind, s.size}]; {
	case s.kind == schema.Interface:
		return reflect.TypeFor[any]()
	case s.asset && s.size == 8:
		return reflect.TypeFor[asset.ID]()
	case ok:
		return reflect.TypeOf(example)
	}
	return reflect.TypeOf(examples[sized{s.kind, 0}])
}

// Cast returns a deep copy of a slice as a slice of another type, matched by the rules of a load.
func (c Codec) Cast(values reflect.Value, to reflect.Type) (reflect.Value, error) {
	b := new(Body)
	l := new(list)
	if err := newEncoder(b, c.boxable()).list(l, values); err != nil {
		return reflect.Value{}, err
	}
	b.measure()
	d := c.newDecoder(b)
	values, err := d.list(l, to)
	if err == nil && len(d.unmatched) > 0 {
		c.Warn(d.unmatched)
	}
	return values, err
}
