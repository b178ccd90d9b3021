// Package delta encodes Go values as their differences from what the other end of a
// connection already has.
//
// A [Layout] flattens a value into cells, one for each number, entity, string or slice
// in it. Cells are what the two ends remember, and a delta is the cells that differ:
//
//	value -> Load -> Quantize -> WriteDelta ... ReadDelta -> Store -> value
package delta

import (
	"fmt"
	"strings"
	"unique"

	"github.com/shoal/shoal/internal/schema"
)

const (
	maxCells = 4096
	maxDepth = 8 // of slices in slices
)

// Cell is one field: a number's bits, or the bytes of a string or a slice.
type Cell struct {
	N uint64
	S string
}

// Layout is the fields of one type. It holds scratch space, so it is for one goroutine.
type Layout struct {
	// signature is shared by the layouts of one type, of which a server has one for each room.
	signature unique.Handle[string]
	// HasRefs says that an entity is among them, at any depth.
	HasRefs bool
	// HasAssets says the same of an asset's id.
	HasAssets bool

	leaves []leaf // one for each cell
}

// leaf is where one cell's field lies in a value.
type leaf struct {
	kind   schema.Kind // typ.Kind, without the load
	typ    *schema.Type
	offset uintptr
	list   *list // of a slice
}

// Of returns the layout of a type, without its [schema.Field.Local] fields. It fails for
// a type that holds a map, a pointer, an interface, a func or a channel.
func Of(t *schema.Type) (*Layout, error) {
	l := new(Layout)
	var signature strings.Builder
	err := l.add(&signature, t, "", 0, 0)
	l.signature = unique.Make(signature.String())
	return l, err
}

// Signature spells out the fields' stable names and kinds.
func (l *Layout) Signature() string { return l.signature.Value() }

// Len returns the number of cells in a value.
func (l *Layout) Len() int { return len(l.leaves) }

// add appends the leaves of a part that lies at an offset, within depth slices, and spells them out.
func (l *Layout) add(signature *strings.Builder, t *schema.Type, path string, offset uintptr, depth int) error {
	f := leaf{kind: t.Kind, typ: t, offset: offset}
	switch {
	case len(l.leaves) == maxCells || depth > maxDepth:
		return fmt.Errorf("it has more than %d fields, or holds itself", maxCells)
	case isFlattener(t):
		// It is sent as a slice of parts, which the list takes from the field.
		err := l.add(signature, schema.For[[]Part](), path, offset, depth)
		if err == nil {
			l.leaves[len(l.leaves)-1].list.source = &flattenerField{typ: t}
		}
		return err
	case t.Kind == schema.Struct:
		return l.addFields(signature, t, path, offset, depth)
	case t.Kind == schema.Array:
		for i := range uintptr(t.Len) {
			if err := l.add(signature, t.Elem, path, offset+i*t.Elem.Size, depth); err != nil {
				return err
			}
		}
		return nil
	case t.Kind == schema.Slice:
		elem := new(Layout)
		signature.WriteByte('[')
		if err := elem.add(signature, t.Elem, path, 0, depth+1); err != nil {
			return err
		}
		if elem.Len() == 0 {
			return fmt.Errorf("field %s is a slice of nothing that can be sent", path)
		}
		f.list = &list{typ: t, elem: elem, zero: make([]Cell, elem.Len()), cells: make([]Cell, elem.Len())}
		l.HasRefs = l.HasRefs || elem.HasRefs
		l.HasAssets = l.HasAssets || elem.HasAssets
		signature.WriteByte(']')
	case t.Kind == schema.Entity:
		l.HasRefs = true
	case t.Role == schema.Assets:
		l.HasAssets = true
	case !t.Kind.IsScalar():
		return fmt.Errorf(`field %s is a %v: use numbers, strings, entities, structs, arrays and slices, or tag it net:"-"`, path, t.Go.Kind())
	}
	l.leaves = append(l.leaves, f)
	signature.WriteString(path + " " + t.Go.Kind().String() + ";")
	return nil
}

func (l *Layout) addFields(signature *strings.Builder, t *schema.Type, path string, offset uintptr, depth int) error {
	if path != "" {
		path += "."
	}
	for _, f := range t.Fields {
		if f.Local {
			continue
		}
		if err := l.add(signature, f.Type, path+f.Name, offset+f.Offset, depth); err != nil {
			return err
		}
	}
	return nil
}
