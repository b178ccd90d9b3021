package bind

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/script/internal/lua51"
)

// Publish sets a global such as "shoal.input.down", and makes the tables on the way.
// Reading a name that such a table lacks is an error, with the nearest one.
//
// A view or an entity cannot be replaced, which would cut a script off from the world
// without a word. Assigning a table to the name of a view fills the view instead.
func (c *Codec) Publish(path string, value lua.LValue) error {
	names := strings.Split(path, ".")
	t := c.VM.Globals
	for i, name := range names[:len(names)-1] {
		if t.RawGetString(name) == lua.LNil {
			t.RawSetString(name, c.module(strings.Join(names[:i+1], ".")))
		}
		var ok bool
		t, ok = t.RawGetString(name).(*lua.LTable)
		if !ok {
			return fmt.Errorf("%s cannot be made, as %s is not a table", path, name)
		}
	}
	last := names[len(names)-1]
	fixed := c.fixed[t]
	switch {
	case t.RawGetString(last) != lua.LNil || fixed != nil && fixed.RawGetString(last) != lua.LNil:
		return fmt.Errorf("the name %s is taken", path)
	case fixed != nil && value.Type() == lua.LTUserData:
		fixed.RawSetString(last, value)
	default:
		t.RawSetString(last, value)
	}
	return nil
}

// module returns an empty table, behind which stands another for its fixed values.
func (c *Codec) module(path string) *lua.LTable {
	module := c.VM.NewTable(0, 8)
	fixed := c.VM.NewTable(0, 0)
	missing := func(l *lua.LState) int {
		var names []string
		for _, t := range []*lua.LTable{module, fixed} {
			t.ForEach(func(key, _ lua.LValue) { names = append(names, key.String()) })
		}
		name := c.VM.ToString(l, l.Get(2))
		lua51.Raise(l, "there is no %s.%s%s", path, name, suggest.Hint(name, names))
		return 0
	}
	assign := func(l *lua.LState) int {
		if data, ok := fixed.RawGet(l.Get(2)).(*lua.LUserData); ok {
			fill(l, path+"."+l.Get(2).String(), data, l.Get(3))
		} else {
			l.RawSet(module, l.Get(2), l.Get(3))
		}
		return 0
	}
	meta := c.VM.NewTable(0, 2)
	fixedMeta := c.VM.NewTable(0, 1)
	meta.RawSetString("__index", fixed)
	meta.RawSetString("__newindex", c.VM.Function(assign))
	fixedMeta.RawSetString("__index", c.VM.Function(missing))
	module.Metatable = meta
	fixed.Metatable = fixedMeta
	c.fixed[module] = fixed
	return module
}

func fill(l *lua.LState, name string, dst *lua.LUserData, value lua.LValue) {
	view, isView := dst.Value.(interface {
		fill(*lua.LState, lua51.Table)
	})
	source, isTable := lua51.AsTable(value)
	switch {
	case !isView:
		lua51.Raise(l, "%s cannot be set", name)
	case !isTable:
		Check(l, Within(name, Wanted("table", value)))
	case value != dst:
		view.fill(l, source)
	}
}
