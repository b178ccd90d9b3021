package bind

import (
	"iter"
	"strconv"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// LuaTable is a table or a view, as a parameter of a [Func]. Like any value, it lasts only
// until Lua next runs: see [Codec.Hold].
type LuaTable struct{ vm.Value }

// Given reports whether an optional table is there.
func (t LuaTable) Given() bool { return IsTable(t.Value) }

// LuaFunction is a function, as a parameter of a [Func].
type LuaFunction struct{ vm.Value }

// Given reports whether an optional function is there.
func (f LuaFunction) Given() bool { return f.IsFunction() }

func (c *Codec) openValues() {
	Convert(c, "any", func(v vm.Value, dst *vm.Value) error {
		*dst = v
		return nil
	}, func(v vm.Value) vm.Value { return v })
	Convert(c, "table", func(v vm.Value, dst *LuaTable) error {
		if !IsTable(v) {
			return Wanted("table", v)
		}
		dst.Value = v
		return nil
	}, func(t LuaTable) vm.Value { return orNil(t.Value, t.Given()) })
	Convert(c, "function", func(v vm.Value, dst *LuaFunction) error {
		if !v.IsFunction() {
			return Wanted("function", v)
		}
		dst.Value = v
		return nil
	}, func(f LuaFunction) vm.Value { return orNil(f.Value, f.Given()) })
}

func orNil(v vm.Value, ok bool) vm.Value {
	if !ok {
		return vm.Nil
	}
	return v
}

// IsTable reports whether a value is a table, or a view, which passes for one.
func IsTable(v vm.Value) bool { return v.IsTable() || v.Type() == vm.TypeView }

// Pairs yields the entries of a table or a view, without metamethods.
func (c *Codec) Pairs(t vm.Value) iter.Seq2[vm.Value, vm.Value] {
	return func(yield func(key, v vm.Value) bool) {
		key := vm.Nil
		var at vm.Cursor
		for {
			var v vm.Value
			if t.IsTable() {
				key, v, at = c.VM.Next(t, at)
			} else {
				key, v = c.NextField(t, key)
			}
			if key == vm.Nil || !yield(key, v) {
				return
			}
		}
	}
}

// Field returns a field of a table or a view, without metamethods. For any other value it is nil.
func (c *Codec) Field(t vm.Value, name string) vm.Value {
	if t.IsTable() {
		return c.VM.GetField(t, name)
	}
	if t.Type() == vm.TypeView {
		for key, v := range c.Pairs(t) {
			if c.VM.Text(key) == name {
				return v
			}
		}
	}
	return vm.Nil
}

// Len returns the length of a table's list, and 0 for any other value.
func (c *Codec) Len(t vm.Value) int {
	if !t.IsTable() {
		return 0
	}
	return c.VM.Len(t)
}

// The strings that [Codec.Text] keeps: how many, and how long each may be.
const (
	maxTexts    = 4096
	maxTextSize = 128
)

// knownText is an entry of the cache of texts, which goes by the bits of a string.
type knownText struct {
	key   vm.Value
	stamp uint64 // the machine's generation, plus one
	text  string
}

// cacheIndex spreads strings, whose addresses are multiples of 16, over 256 entries.
func cacheIndex(key vm.Value) uint8 { return uint8(key>>4 ^ key>>12) }

// Text returns a value that is a string as one that Go may keep. A short one that has been
// seen lately is not copied again.
func (c *Codec) Text(v vm.Value) string {
	known := &c.knownTexts[cacheIndex(v)]
	if known.key == v && known.stamp == c.VM.Generation()+1 {
		return known.text
	}
	text := c.VM.Text(v)
	if len(text) > maxTextSize {
		return strings.Clone(text)
	}
	*known = knownText{v, c.VM.Generation() + 1, c.keep(text)}
	return known.text
}

// keep returns a copy of a text that will not last, which is the same copy each time.
func (c *Codec) keep(text string) string {
	if known, ok := c.texts[text]; ok {
		return known
	}
	if len(c.texts) == maxTexts {
		clear(c.texts)
	}
	kept := strings.Clone(text)
	c.texts[kept] = kept
	return kept
}

// Describe returns any value as text for a message. It runs no Lua.
func (c *Codec) Describe(v vm.Value) string {
	switch v.Type() {
	case vm.TypeString:
		return c.Text(v)
	case vm.TypeNumber:
		var digits [32]byte
		return c.keep(string(vm.AppendNumber(digits[:0], v.Float())))
	case vm.TypeBoolean:
		return strconv.FormatBool(v.Truth())
	}
	return typeName(v)
}

func formatNumber(x float64) string { return string(vm.AppendNumber(nil, x)) }

func typeName(v vm.Value) string {
	if v.Type() == vm.TypeEntity {
		return "entity"
	}
	return v.Type().String()
}

// Held is a value that Go keeps for as long as the program runs, such as a system's function.
// It is in the heap under a name, so it is found again after a restore.
type Held struct {
	c          *Codec
	name       string
	value      vm.Value
	generation uint64
}

// Hold keeps a value under a name that means the same in any version of the game, such as
// "system move". Only the top level holds values. A name that is taken gets a number.
func (c *Codec) Hold(name string, v vm.Value) *Held {
	c.heldNames[name]++
	if n := c.heldNames[name]; n > 1 {
		name += " #" + strconv.Itoa(n)
	}
	c.VM.Set(c.root("held"), c.VM.String(name), v)
	return &Held{c, name, v, c.VM.Generation()}
}

// HoldFunction is [Codec.Hold] for a function that may not have been given: then it is nil.
func (c *Codec) HoldFunction(name string, f LuaFunction) *Held {
	if !f.Given() {
		return nil
	}
	return c.Hold(name, f.Value)
}

// Value returns the value as it is now.
func (h *Held) Value() vm.Value {
	if h.generation != h.c.VM.Generation() {
		h.refresh()
	}
	return h.value
}

func (h *Held) refresh() {
	l := h.c.VM
	budget := l.Budget() // which a lookup must not touch, as collections come at no fixed times
	h.value = l.GetField(h.c.root("held"), h.name)
	h.generation = l.Generation()
	l.Charge(int(l.Budget() - budget))
}

// root returns a table of the registry. It makes one if there is none.
func (c *Codec) root(name string) vm.Value { return c.RootAt(&vm.Name{Text: name}) }

// RootAt is root for a table that is often needed.
func (c *Codec) RootAt(name *vm.Name) vm.Value {
	l := c.VM
	t := l.Get(l.Registry(), l.Key(name))
	if !t.IsTable() {
		t = l.NewTable(0)
		l.SetField(l.Registry(), name.Text, t)
	}
	return t
}

// Native returns a Go function as a value, under a name that saves know it by.
func (c *Codec) Native(name string, run vm.Native) vm.Value {
	return c.VM.NewFunction(c.VM.Register(name, run))
}

// setToString says how tostring shows the values of an example's type.
func (c *Codec) setToString(example vm.Value, name string, text func(vm.Value) string) {
	meta := c.VM.NewTable(0)
	c.VM.SetField(meta, "__tostring", c.Native(name, func(l *vm.VM) int {
		return l.Return(l.String(text(l.TypedArg(1, example.Type()))))
	}))
	c.VM.SetField(meta, "__metatable", vm.False)
	c.VM.SetMetatable(example, meta)
}
