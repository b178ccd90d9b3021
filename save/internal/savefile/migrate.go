package savefile

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/shoal/shoal/ecs"
)

func (b *Body) named(name string) (found []*list) {
	for _, lists := range b.lists {
		for _, l := range lists {
			if l.Name == name {
				found = append(found, l)
			}
		}
	}
	return found
}

// Rename renames lists, systems, and the types that interfaces hold.
func (b *Body) Rename(from, to string) {
	rename := func(name *string) {
		if *name == from {
			*name = to
		}
	}
	for _, l := range b.named(from) {
		l.Name = to
	}
	for i := range b.world.Streams {
		rename(&b.world.Streams[i].System)
	}
	for _, l := range b.lists[ecs.EventList] {
		for i := range l.Unread {
			rename(&l.Unread[i].System)
		}
	}
	for _, s := range b.types {
		s.renames = append(s.renames, [2]string{from, to})
	}
}

// boxedAs returns what has become of the name that an interface gave a value of this type.
func (s *storedType) boxedAs(name string) string {
	for _, r := range s.renames {
		if name == r[0] {
			name = r[1]
		}
	}
	return name
}

// RenameField renames a field of the lists, and of the structs, that have a name.
func (b *Body) RenameField(owner, from, to string) {
	types := slices.DeleteFunc(slices.Clone(b.types), func(s *storedType) bool { return s.name != owner })
	for _, l := range b.named(owner) {
		types = append(types, l.typ)
	}
	for _, s := range types {
		for i, f := range s.fields {
			if f.name == from {
				s.fields[i].name = to
			}
		}
	}
}

// Copy adds a copy of the lists of one name under another.
func (b *Body) Copy(from, to string) {
	for kind, lists := range b.lists {
		for _, l := range lists {
			if l.Name == from {
				twin := *l
				twin.Name = to
				twin.typ = b.copyType(l.typ, to)
				b.lists[kind] = append(b.lists[kind], &twin)
			}
		}
	}
}

// copyType adds a copy of a type under a name, so that the fields of each are renamed apart.
func (b *Body) copyType(s *storedType, name string) *storedType {
	twin := *s
	twin.name = name
	twin.fields = slices.Clone(s.fields)
	twin.renames = slices.Clone(s.renames)
	twin.index = len(b.types)
	b.types = append(b.types, &twin)
	return &twin
}

// Drop removes the lists of a name.
func (b *Body) Drop(name string) {
	for kind, lists := range b.lists {
		b.lists[kind] = slices.DeleteFunc(lists, func(l *list) bool { return l.Name == name })
	}
}

// Convert reads the lists of a name as slices of typ, and replaces them with the
// slices, of equal length, that change returns.
func (c Codec) Convert(b *Body, name string, typ reflect.Type, change func(reflect.Value) reflect.Value) error {
	for _, l := range b.named(name) {
		values, err := c.newDecoder(b).list(l, typ)
		if err == nil {
			err = newEncoder(b, c.boxable()).list(l, change(values))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	b.measure()
	return nil
}

// measure readies the types that an encoder has added for reading.
func (b *Body) measure() {
	for _, s := range b.types {
		s.measure(0)
	}
}
