package bind

import (
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay"
)

// A table goes over the network laid flat. Keys and values take turns. A nested
// table's own follow it, and a nil key ends a table.

// maxSentDepth is how deep the tables that come from the network may nest.
const maxSentDepth = 100

// AppendParts lays the table flat. Nil is an empty one.
func (t *Data) AppendParts(dst []netplay.Part) []netplay.Part {
	if t != nil {
		for i, v := range t.List {
			dst = appendEntry(dst, Value{Kind: Number, Number: float64(i + 1)}, v)
		}
		for _, e := range t.Fields {
			dst = appendEntry(dst, e.Key, e.Value)
		}
	}
	return append(dst, netplay.Part{})
}

func appendEntry(dst []netplay.Part, key, value Value) []netplay.Part {
	if value.Kind == Nil {
		return dst
	}
	for _, v := range [...]Value{key, value} {
		dst = append(dst, netplay.Part{Kind: uint8(v.Kind), Number: v.Number, Text: v.Text, Entity: v.Entity})
	}
	if value.Kind == Nested {
		dst = value.Table.AppendParts(dst)
	}
	return dst
}

// SetParts replaces what the table holds. It leaves out an entry whose key or value is
// no entity, or is otherwise unsound.
func (t *Data) SetParts(parts []netplay.Part) { t.fill(parts, 0) }

// fill returns the parts that follow the table.
func (t *Data) fill(parts []netplay.Part, depth int) []netplay.Part {
	*t = Data{}
	if depth > maxSentDepth {
		return nil
	}
	for len(parts) > 1 && Kind(parts[0].Kind) != Nil {
		key, v := valueOfPart(parts[0]), valueOfPart(parts[1])
		parts = parts[2:]
		if v.Kind == Nested {
			v.Table = new(Data)
			parts = v.Table.fill(parts, depth+1)
		}
		if key.Kind != Nil && key.Kind != Nested && !math.IsNaN(key.Number) {
			t.Set(key, v)
		}
	}
	return parts[min(1, len(parts)):]
}

func valueOfPart(p netplay.Part) Value {
	switch kind := Kind(p.Kind); {
	case kind == Number:
		return Value{Kind: kind, Number: p.Number}
	case kind == Boolean && p.Number != 0:
		return Value{Kind: kind, Number: 1}
	case kind == Text:
		return Value{Kind: kind, Text: p.Text}
	case kind == EntityRef && p.Entity != ecs.Entity{}:
		return Value{Kind: kind, Entity: p.Entity}
	case kind == Boolean || kind == Nested:
		return Value{Kind: kind}
	}
	return Value{}
}
