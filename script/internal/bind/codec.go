// Package bind carries values between Go and Lua by reflection, and describes the
// same types and functions for an editor.
//
//   - A [Codec] copies values each way (this file, from.go).
//   - An entity is a handle, and its components are live views (entity.go, view.go).
//   - A [Table] is a Lua table kept as plain Go data, so it can be part of a world.
//   - A [Func] is a Go function with its signature and its documentation.
//   - [Annotations] writes all that in the language of LuaLS.
package bind

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/script/internal/lua51"
)

// Codec joins one VM to one world.
type Codec struct {
	VM    *lua51.VM
	World *ecs.World
	// Mode is what the running script may do.
	Mode Mode
	// Restores counts the world's restores. Each ends the views of nested [Table]s.
	Restores int
	// Moves must grow whenever a component may have moved in memory.
	Moves int
	// Private lists the components that scripts cannot name.
	Private []reflect.Type
	// Aliases has the stable names of components by their short ones, which serve
	// unless a component has that name itself.
	Aliases map[string]string

	shapes     map[reflect.Type]*shape
	custom     map[reflect.Type]*custom
	components map[string]*Component
	handles    []*handle // by the entity's index
	members    map[string]member
	fixed      map[*lua.LTable]*lua.LTable // the values of each module that cannot be replaced

	entityMeta, viewMeta, tableMeta *lua.LTable
}

// NewCodec returns a codec that knows entities and tables.
func NewCodec(vm *lua51.VM, w *ecs.World) *Codec {
	c := &Codec{
		VM: vm, World: w, Moves: 1,
		shapes: map[reflect.Type]*shape{}, custom: map[reflect.Type]*custom{},
		components: map[string]*Component{}, members: map[string]member{}, fixed: map[*lua.LTable]*lua.LTable{},
	}
	c.openEntities()
	c.openViews()
	c.openTables()
	return c
}

func (c *Codec) metatable(index, newIndex, equal, text lua.LGFunction) *lua.LTable {
	meta := c.VM.NewTable(0, 5)
	meta.RawSetString("__index", c.VM.Function(index))
	meta.RawSetString("__newindex", c.VM.Function(newIndex))
	meta.RawSetString("__eq", c.VM.Function(equal))
	if text != nil {
		meta.RawSetString("__tostring", c.VM.Function(text))
	}
	return meta
}

// custom is how one Go type looks in Lua, where reflection would not do.
type custom struct {
	lua  string
	from func(l *lua.LState, v lua.LValue, dst reflect.Value) error
	to   func(src reflect.Value) lua.LValue
}

// Convert says how a T is read from Lua and shown there, under a type of LuaLS.
// With a nil to it is shown as its kind is.
func Convert[T any](c *Codec, luaType string, from func(l *lua.LState, v lua.LValue, dst *T) error, to func(T) lua.LValue) {
	how := &custom{lua: luaType, from: func(l *lua.LState, v lua.LValue, dst reflect.Value) error {
		return from(l, v, dst.Addr().Interface().(*T))
	}}
	if to != nil {
		how.to = func(src reflect.Value) lua.LValue {
			value, _ := reflect.TypeAssert[T](src)
			return to(value)
		}
	}
	c.custom[reflect.TypeFor[T]()] = how
}

// Enum shows the values of T, from 0 up, as names.
func Enum[T ~uint8 | ~int](c *Codec, names ...string) {
	union := ""
	for _, name := range names {
		union += fmt.Sprintf("|%q", name)
	}
	Convert(c, union[1:], func(_ *lua.LState, v lua.LValue, dst *T) error {
		i := slices.Index(names, v.String())
		if v.Type() != lua.LTString {
			return Wanted("one of "+union[1:], v)
		} else if i < 0 {
			return fmt.Errorf("%q is not a choice%s", v, suggest.Hint(v.String(), names))
		}
		*dst = T(i)
		return nil
	}, func(value T) lua.LValue {
		if uint(value) < uint(len(names)) {
			return lua.LString(names[value])
		}
		return lua.LNumber(value)
	})
}

var valueType = reflect.TypeFor[lua.LValue]()

// ToLua returns a copy of a Go value. Structs, lists and maps become tables.
func (c *Codec) ToLua(v reflect.Value) lua.LValue { return c.toLua(v, 0) }

// Show is [Codec.ToLua] for a type that is known.
func Show[T any](c *Codec, value T) lua.LValue { return c.ToLua(reflect.ValueOf(&value).Elem()) }

func (c *Codec) toLua(v reflect.Value, depth int) lua.LValue {
	if how := c.custom[v.Type()]; how != nil && how.to != nil {
		return how.to(v)
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		return c.VM.Number(float64(v.Int()))
	case v.CanUint():
		return c.VM.Number(float64(v.Uint()))
	case v.CanFloat():
		return c.VM.Number(v.Float())
	case kind == reflect.Bool:
		return lua.LBool(v.Bool())
	case kind == reflect.String:
		return lua.LString(v.String())
	case depth > maxDepth:
	case kind == reflect.Pointer || kind == reflect.Interface:
		if v.IsNil() {
			break
		}
		if v.Type().Implements(valueType) {
			return v.Interface().(lua.LValue)
		}
		return c.toLua(v.Elem(), depth+1)
	case kind == reflect.Struct:
		fields := c.shapeOf(v.Type()).fields
		t := c.VM.NewRecord(len(fields))
		for i, f := range fields {
			lua51.SetField(t, f.key, c.showField(&fields[i], v.FieldByIndex(f.index), depth+1))
		}
		return t
	case kind == reflect.Slice || kind == reflect.Array:
		c.VM.Charge(v.Len())
		t := c.VM.NewTable(v.Len(), 0)
		for i := range v.Len() {
			t.RawSetInt(i+1, c.toLua(v.Index(i), depth+1))
		}
		return t
	case kind == reflect.Map:
		return c.mapToLua(v, depth)
	}
	return lua.LNil
}

func (c *Codec) showField(f *field, v reflect.Value, depth int) lua.LValue {
	value := c.toLua(v, depth)
	if n, ok := value.(lua.LNumber); ok && f.ordinal {
		return c.VM.Number(float64(n + 1))
	}
	return value
}

// mapToLua sorts the keys, as their order becomes that of pairs.
func (c *Codec) mapToLua(m reflect.Value, depth int) lua.LValue {
	var entries [][2]lua.LValue
	for key, value := range m.Seq2() {
		entries = append(entries, [2]lua.LValue{c.toLua(key, depth+1), c.toLua(value, depth+1)})
	}
	slices.SortFunc(entries, func(a, b [2]lua.LValue) int {
		x, _ := scalarOf(a[0])
		y, _ := scalarOf(b[0])
		return compareKeys(x, y)
	})
	t := c.VM.NewTable(0, len(entries))
	for _, e := range entries {
		if _, ok := scalarOf(e[0]); ok && e[0] != lua.LNil {
			t.RawSet(e[0], e[1])
		}
	}
	return t
}

// Mode is a set of the times at which a script runs.
type Mode uint8

// The times, and the usual sets of them.
const (
	Loading   Mode = 1 << iota // the top level of a file
	Ticking                    // the simulation
	Framing                    // once a frame, for menus
	Drawing                    // once a frame, to draw
	Restoring                  // after the world has been put back

	Always = Loading | Ticking | Framing | Drawing | Restoring
)

// String names the times as the manual does.
func (m Mode) String() string {
	if m == Always {
		return "any time"
	}
	var times []string
	for i, name := range []string{"the top level", "a tick", "a frame system", "a draw or hud system", `"restored"`} {
		if m&(1<<i) != 0 {
			times = append(times, name)
		}
	}
	return strings.Join(times, ", ")
}

func (m Mode) advice() string {
	switch m {
	case Loading:
		return "is a declaration: it belongs at the top level of a file"
	case Framing:
		return `belongs in a system of phase "frame"`
	case Drawing:
		return `belongs in a system of phase "draw" or "hud"`
	case Framing | Drawing, Loading | Framing | Drawing:
		return `is outside the simulation: it belongs in a system of phase "frame", "draw" or "hud"`
	}
	return ""
}

// Allow raises an error unless the script runs at one of the times.
func (c *Codec) Allow(l *lua.LState, when Mode, what string) {
	if c.Mode&when != 0 {
		return
	}
	why := "changes the world, which only a tick may do: ask for it with shoal.send"
	switch c.Mode {
	case Ticking:
		why = "belongs in " + when.String()
	case Loading:
		why = `needs a running game, but the top level of a file only declares one: move it into shoal.on("start", function() ... end)`
	case Restoring:
		why = "changes the world, which must stay as it was restored"
	}
	lua51.Raise(l, "%s %s", what, cmp.Or(when.advice(), why))
}

// Check raises err, if there is one.
func Check(l *lua.LState, err error) {
	if err != nil {
		lua51.Raise(l, "%v", err)
	}
}
