package bind

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/script/internal/lua51"
)

// tableView is a [Table] of the world as a script sees it.
type tableView struct {
	c        *Codec
	table    *Table
	restores int // of the codec when the view was made, or fixedPlace
}

// fixedPlace marks the view of a table that a restore refills rather than replaces.
const fixedPlace = -1

func (c *Codec) openTables() {
	self := func(l *lua.LState, n int) *tableView { return l.Get(n).(*lua.LUserData).Value.(*tableView) }
	c.tableMeta = c.metatable(
		func(l *lua.LState) int { return lua51.Return(l, self(l, 1).Get(l, l.Get(2))) },
		func(l *lua.LState) int { self(l, 1).Set(l, l.Get(2), l.Get(3)); return 0 },
		func(l *lua.LState) int { return lua51.Return(l, lua.LBool(self(l, 1).table == self(l, 2).table)) },
		nil,
	)
	c.tableMeta.RawSetString("__len", c.VM.Function(func(l *lua.LState) int {
		return lua51.Return(l, c.VM.Number(float64(len(self(l, 1).current(l).List))))
	}))
	Convert(c, "table", func(l *lua.LState, v lua.LValue, dst **Table) error {
		if _, ok := lua51.AsTable(v); !ok {
			return Wanted("table", v)
		}
		value, err := c.valueOf(l, v, 0)
		*dst = value.Table
		return err
	}, func(t *Table) lua.LValue {
		if t == nil {
			return lua.LNil
		}
		return c.ViewTable(t)
	})
}

// ViewTable returns a live view of a table, which is good until the world is restored.
func (c *Codec) ViewTable(t *Table) lua.LValue {
	return &lua.LUserData{Value: &tableView{c, t, c.Restores}, Metatable: c.tableMeta}
}

// ViewFixedTable is ViewTable for a table in a resource, which is good for ever.
func (c *Codec) ViewFixedTable(t *Table) lua.LValue {
	return &lua.LUserData{Value: &tableView{c, t, fixedPlace}, Metatable: c.tableMeta}
}

func (v *tableView) current(l *lua.LState) *Table {
	if v.restores != fixedPlace && v.restores != v.c.Restores {
		lua51.Raise(l, "this table was kept in a variable from before the world was restored: read it from the world again")
	}
	return v.table
}

func (v *tableView) Len() int { return len(v.table.List) }

func (v *tableView) Get(l *lua.LState, key lua.LValue) lua.LValue {
	k, _ := scalarOf(key)
	return v.c.show(v.current(l).Get(k), v.c.ViewTable)
}

func (v *tableView) Next(l *lua.LState, key lua.LValue) (lua.LValue, lua.LValue) {
	k, _ := scalarOf(key)
	k, value := v.current(l).Next(k)
	return v.c.show(k, nil), v.c.show(value, v.c.ViewTable)
}

func (v *tableView) Set(l *lua.LState, key, value lua.LValue) {
	v.c.Allow(l, Ticking, "setting a field of the world's state")
	Check(l, v.c.put(l, v.current(l), key, value, 0))
}

// fill makes the table a copy of another.
func (v *tableView) fill(l *lua.LState, source lua51.Table) {
	v.c.Allow(l, Ticking, "setting the world's state")
	fresh := new(Table)
	for key, value := range lua51.Pairs(l, source) {
		Check(l, v.c.put(l, fresh, key, value, 0))
	}
	*v.current(l) = *fresh
}

// Move is Set for what the table library has just read from this table. A nested
// table is not copied, so the views of it stay good.
func (v *tableView) Move(l *lua.LState, key, value lua.LValue) {
	if data, ok := value.(*lua.LUserData); ok && v.c.Mode == Ticking {
		if inner, ok := data.Value.(*tableView); ok {
			k, _ := scalarOf(key)
			v.current(l).Set(k, Value{Kind: Nested, Table: inner.table})
			return
		}
	}
	v.Set(l, key, value)
}

func (c *Codec) put(l *lua.LState, t *Table, key, value lua.LValue, depth int) error {
	k, ok := scalarOf(key)
	if !ok || k.Kind == Nil || k.Number != k.Number {
		return errors.New("a key in the world's state is a string, a number, a boolean or an entity, not " + c.VM.ToString(l, key))
	}
	held, err := c.valueOf(l, value, depth)
	if err != nil {
		return Within(c.VM.ToString(l, key), err)
	}
	before := len(t.Fields)
	t.Set(k, held)
	c.VM.Charge(10)
	if len(t.Fields) != before {
		c.VM.Charge(before / 32) // for moving the others
	}
	return nil
}

// scalarOf converts anything but a table, if it can be kept.
func scalarOf(v lua.LValue) (Value, bool) {
	switch v := v.(type) {
	case lua.LNumber:
		return Value{Kind: Number, Number: float64(v)}, true
	case lua.LString:
		return Value{Kind: Text, Text: string(v)}, true
	case lua.LBool:
		if v {
			return Value{Kind: Boolean, Number: 1}, true
		}
		return Value{Kind: Boolean}, true
	}
	if e, ok := EntityOf(v); ok {
		return Value{Kind: Entity, Entity: e}, true
	}
	return Value{}, v == lua.LNil
}

// valueOf makes a deep copy of a Lua value.
func (c *Codec) valueOf(l *lua.LState, v lua.LValue, depth int) (Value, error) {
	if scalar, ok := scalarOf(v); ok {
		return scalar, nil
	}
	source, ok := lua51.AsTable(v)
	if !ok {
		return Value{}, fmt.Errorf("a %s cannot be part of the world: keep its name instead", describe(v))
	}
	if depth > maxDepth {
		return Value{}, errTooDeep
	}
	t := new(Table)
	for key, value := range lua51.Pairs(l, source) {
		if err := c.put(l, t, key, value, depth+1); err != nil {
			return Value{}, err
		}
	}
	return Value{Kind: Nested, Table: t}, nil
}

func (c *Codec) show(v Value, nested func(*Table) lua.LValue) lua.LValue {
	switch {
	case v.Kind == Number:
		return c.VM.Number(v.Number)
	case v.Kind == Text:
		return lua.LString(v.Text)
	case v.Kind == Boolean:
		return lua.LBool(v.Number != 0)
	case v.Kind == Entity:
		return c.Entity(v.Entity)
	case v.Kind == Nested && nested != nil:
		return nested(v.Table)
	}
	return lua.LNil
}

// CopyTable returns an ordinary Lua table with what t holds. The table may be nil,
// or have come from outside and be malformed.
func (c *Codec) CopyTable(t *Table) *lua.LTable {
	if t == nil {
		return c.VM.NewTable(0, 0)
	}
	nested := func(t *Table) lua.LValue { return c.CopyTable(t) }
	out := c.VM.NewTable(len(t.List), len(t.Fields))
	for i, v := range t.List {
		out.RawSetInt(i+1, c.show(v, nested))
	}
	for _, e := range t.Fields {
		if key := c.show(e.Key, nil); key != lua.LNil {
			out.RawSet(key, c.show(e.Value, nested))
		}
	}
	return out
}
