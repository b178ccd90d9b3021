package bind

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Publish sets a global such as "shoal.input.down", and makes the tables on the way.
// Reading a name that such a table lacks is an error, with the nearest one.
//
// A value that is not a function cannot be replaced, which would cut a script off from the
// world without a word. Assigning a table to the name of a table or a view fills that instead.
func (c *Codec) Publish(path string, value vm.Value) error {
	l := c.VM
	names := strings.Split(path, ".")
	t := l.Globals()
	for i, name := range names[:len(names)-1] {
		if l.GetField(t, name) == vm.Nil {
			l.SetField(t, name, c.module(strings.Join(names[:i+1], ".")))
		}
		t = l.GetField(t, name)
		if !t.IsTable() {
			return fmt.Errorf("%s cannot be made, as %s is not a table", path, name)
		}
	}
	last := names[len(names)-1]
	fixed := l.Metafield(t, "__index")
	switch {
	case l.GetField(t, last) != vm.Nil || c.Field(fixed, last) != vm.Nil:
		return fmt.Errorf("the name %s is taken", path)
	case fixed.IsTable() && !value.IsFunction():
		l.SetField(fixed, last, value)
	default:
		l.SetField(t, last, value)
	}
	return nil
}

// module returns an empty table, behind which stands another for its fixed values.
func (c *Codec) module(path string) vm.Value {
	l := c.VM
	module := l.NewLibrary()
	fixed := l.NewTable(0)
	heldModule := c.Hold("module "+path, module)
	heldFixed := c.Hold("values of "+path, fixed)
	missing := func(l *vm.VM) int {
		var names []string
		for _, t := range []*Held{heldModule, heldFixed} {
			for key := range c.Pairs(t.Value()) {
				names = append(names, c.Describe(key))
			}
		}
		name := c.Describe(l.Arg(2))
		l.Raise("there is no %s.%s%s", path, name, suggest.Hint(name, names))
		return 0
	}
	assign := func(l *vm.VM) int {
		if old := l.Get(heldFixed.Value(), l.Arg(2)); old != vm.Nil {
			c.fill(path+"."+c.Describe(l.Arg(2)), old, l.Arg(3))
		} else {
			l.Set(heldModule.Value(), l.Arg(2), l.Arg(3))
		}
		return 0
	}
	meta := l.NewTable(0)
	fixedMeta := l.NewTable(0)
	l.SetField(meta, "__index", fixed)
	l.SetField(meta, "__newindex", c.Native(path+".__newindex", assign))
	l.SetField(fixedMeta, "__index", c.Native(path+".__index", missing))
	l.SetMetatable(module, meta)
	l.SetMetatable(fixed, fixedMeta)
	return module
}

// fill gives a view the fields of a table, or makes a table hold what another does.
func (c *Codec) fill(name string, dst, source vm.Value) {
	l := c.VM
	switch {
	case !IsTable(dst):
		l.Raise("%s cannot be set", name)
	case !IsTable(source):
		c.Check(Within(name, Wanted("table", source)))
	case dst == source:
	case dst.IsTable():
		for key := range c.Pairs(dst) {
			l.Set(dst, key, vm.Nil)
		}
		for key, v := range c.Pairs(source) {
			l.Set(dst, key, v)
		}
		if source.IsTable() {
			l.SetMetatable(dst, l.Metatable(source))
		}
	default:
		for key, v := range c.Pairs(source) {
			p := c.locate(dst)
			c.set(p, c.fieldOf(p.viewKind, key), v)
		}
	}
}
