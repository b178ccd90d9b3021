package script

import (
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
)

// part is one value of a table that has been laid flat for the network, where its
// entities can be found and mapped. Keys and values take turns. A nested table's
// own follow it, and a nil key ends a table.
type part struct {
	Kind   bind.Kind  `json:"k,omitzero"`
	Number float64    `json:"n,omitzero"`
	Text   string     `json:"t,omitzero"`
	Entity ecs.Entity `json:"e,omitzero"`
}

func flatten(dst []part, t *bind.Table) []part {
	if t == nil {
		return append(dst, part{})
	}
	for key, v := t.Next(bind.Value{}); key.Kind != bind.Nil; key, v = t.Next(key) {
		dst = append(dst, part{key.Kind, key.Number, key.Text, key.Entity}, part{v.Kind, v.Number, v.Text, v.Entity})
		if v.Kind == bind.Nested {
			dst = flatten(dst, v.Table)
		}
	}
	return append(dst, part{})
}

// unflatten returns a sound table whatever the parts are, and those that follow it.
func unflatten(parts []part) (*bind.Table, []part) {
	t := new(bind.Table)
	for len(parts) > 1 && parts[0].Kind != bind.Nil {
		key, v := parts[0].value(), parts[1].value()
		if parts = parts[2:]; v.Kind == bind.Nested {
			v.Table, parts = unflatten(parts)
		}
		if key.Kind != bind.Nil && key.Kind != bind.Nested && !math.IsNaN(key.Number) {
			t.Set(key, v)
		}
	}
	return t, parts[min(1, len(parts)):]
}

func (p part) value() bind.Value {
	switch {
	case p.Kind == bind.Number:
		return bind.Value{Kind: p.Kind, Number: p.Number}
	case p.Kind == bind.Boolean && p.Number != 0:
		return bind.Value{Kind: p.Kind, Number: 1}
	case p.Kind == bind.Text:
		return bind.Value{Kind: p.Kind, Text: p.Text}
	case p.Kind == bind.Entity && p.Entity != ecs.Entity{}:
		return bind.Value{Kind: p.Kind, Entity: p.Entity}
	case p.Kind == bind.Boolean || p.Kind == bind.Nested:
		return bind.Value{Kind: p.Kind}
	}
	return bind.Value{}
}
