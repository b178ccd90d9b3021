package compile

import (
	"slices"

	"github.com/shoal/shoal/script/internal/lua/syntax"
)

const (
	// maxTemplate is how many keys a table can be made with.
	maxTemplate = 32
	// listBatch is how many items wait in registers for one SetList.
	listBatch = 50
)

// template returns the names that a constructor sets before any other key, and how many
// items its list has.
func template(e *syntax.Table) (names []syntax.Literal, items int) {
	open := true
	for _, f := range e.Fields {
		if f.Key == nil {
			items++
			continue
		}
		name := literal(f.Key, syntax.String)
		open = open && name != nil && len(names) < maxTemplate && !slices.Contains(names, *name)
		if open {
			names = append(names, *name)
		}
	}
	return names, items
}

// table leaves a new table in the first free register.
func (b *builder) table(e *syntax.Table) {
	names, items := template(e)
	t := b.free
	b.line = e.Line
	in := Instruction{Op: NewTable, A: t, B: uint8(len(names)), J: int32(items)}
	if len(names) > 0 {
		in.K = int32(len(b.Constants))
		b.Constants = append(b.Constants, names...)
	}
	b.emit(in)
	b.reserve(1)

	var stored int32
	var waiting, slot uint8
	flush := func(count uint8) {
		b.emit(Instruction{Op: SetList, A: t, B: count, J: stored})
		stored += int32(waiting)
		waiting = 0
		b.free = t + 1
	}
	for i, f := range e.Fields {
		free := b.free
		switch {
		case f.Key == nil && i == len(e.Fields)-1 && hasMany(f.Value):
			b.several(f.Value, Many)
			flush(Many)
		case f.Key == nil:
			b.push(f.Value)
			waiting++
			if waiting == listBatch {
				flush(waiting)
			}
		case int(slot) < len(names):
			b.emit(Instruction{Op: InitField, A: b.operand(f.Value), B: t, C: slot})
			slot++
			b.free = free
		default:
			key := b.operand(f.Key)
			b.emit(Instruction{Op: SetIndex, A: b.operand(f.Value), B: t, C: key})
			b.free = free
		}
	}
	if waiting > 0 {
		flush(waiting)
	}
}
