// Package bind carries values between Go and Lua by reflection, and describes the
// same types and functions for an editor.
//
//   - A [Codec] copies values each way (this file, from.go).
//   - An entity is an immediate value, and its components are live views (entity.go, view.go).
//   - A [Table] is how a component holds a table of the heap; [Data] is a copy of one.
//   - A [Held] is a value of the heap that Go keeps.
//   - A [Func] is a Go function with its signature and its documentation.
//   - [Annotations] writes all that in the language of LuaLS.
package bind

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/script/internal/lua/lib"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Codec joins one VM to one world.
type Codec struct {
	VM    *vm.VM
	World *ecs.World
	// Mode is what the running script may do.
	Mode Mode
	// Building says that the entities being made are the models of prefabs.
	Building bool
	// Copied counts the entries that [Codec.Copy] has made, for a caller that charges for them.
	Copied int
	// Private lists the components that scripts cannot name.
	Private []reflect.Type
	// Aliases has the stable names of components by their short ones, which serve
	// unless a component has that name itself.
	Aliases map[string]string

	shapes       map[typeID]*shape
	custom       map[typeID]*custom
	components   map[string]*Component
	members      map[string]member
	knownMembers [256]knownMember
	texts        map[string]string
	heldNames    map[string]int

	kinds       []*viewKind
	resources   map[string]*viewKind
	overwritten []overwritten
	loop        loop
	loopNative  vm.NativeID
	swapping    bool // a store is under way that is not the first of its statement

	tables, templates vm.Value // of the registry
	spare             []*Table
	copier            copier
}

// NewCodec returns a codec with a new machine, which has Lua's libraries, entities and views.
// It is the machine's host.
func NewCodec(w *ecs.World, options lib.Options, config vm.Config) (*Codec, error) {
	c := &Codec{
		World:  w,
		shapes: map[typeID]*shape{}, custom: map[typeID]*custom{},
		components: map[string]*Component{}, members: map[string]member{},
		texts: map[string]string{}, heldNames: map[string]int{}, resources: map[string]*viewKind{},
	}
	config.Host = c
	c.VM = vm.New(config)
	if err := lib.Open(c.VM, options); err != nil {
		return nil, err
	}
	c.Restored()
	c.loopNative = c.VM.RegisterIterator("shoal.each.next", c.nextRow)
	c.openValues()
	c.openEntities()
	c.setToString(vm.View(0, 0), "view.tostring", c.viewText)
	Convert(c, "table", c.readData, c.Import)
	Convert(c, "table", c.readTable, func(t *Table) vm.Value { return c.Live(&t, ecs.Entity{}) })
	return c, nil
}

// typeID stands for a type as a key, and is quicker to hash.
type typeID uintptr

func idOf(t reflect.Type) typeID { return typeID(reflect.ValueOf(t).Pointer()) }

// custom is how one Go type looks in Lua, where reflection would not do.
type custom struct {
	lua  string
	from func(v vm.Value, dst reflect.Value) error
	to   func(src reflect.Value) vm.Value
}

// Convert says how a T is read from Lua and shown there, under a type of LuaLS.
// With a nil to it is shown as its kind is.
func Convert[T any](c *Codec, luaType string, from func(v vm.Value, dst *T) error, to func(T) vm.Value) {
	how := &custom{lua: luaType, from: func(v vm.Value, dst reflect.Value) error {
		return from(v, (*T)(addressOf(dst)))
	}}
	if to != nil {
		how.to = func(src reflect.Value) vm.Value {
			value, _ := reflect.TypeAssert[T](src)
			return to(value)
		}
	}
	c.custom[idOf(reflect.TypeFor[T]())] = how
}

// Enum shows the values of T, from 0 up, as names.
func Enum[T ~uint8 | ~int](c *Codec, names ...string) {
	union := ""
	for _, name := range names {
		union += fmt.Sprintf("|%q", name)
	}
	Convert(c, union[1:], func(v vm.Value, dst *T) error {
		if !v.IsString() {
			return Wanted("one of "+union[1:], v)
		}
		i := slices.Index(names, c.VM.Text(v))
		if i < 0 {
			return fmt.Errorf("%q is not a choice%s", c.Text(v), suggest.Hint(c.Text(v), names))
		}
		*dst = T(i)
		return nil
	}, func(value T) vm.Value {
		if uint(value) < uint(len(names)) {
			return c.VM.String(names[value])
		}
		return vm.Int(int(value))
	})
}

// ToLua returns a copy of a Go value. Structs, lists and maps become tables.
func (c *Codec) ToLua(v reflect.Value) vm.Value { return c.toLua(v, 0) }

// Show is [Codec.ToLua] for a type that is known.
func Show[T any](c *Codec, value T) vm.Value { return c.ToLua(reflect.ValueOf(&value).Elem()) }

func (c *Codec) toLua(v reflect.Value, depth int) vm.Value {
	return c.show(c.custom[idOf(v.Type())], v, depth)
}

// show is toLua for a caller that has looked up the type's custom conversion.
func (c *Codec) show(how *custom, v reflect.Value, depth int) vm.Value {
	if how != nil && how.to != nil {
		return how.to(v)
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		return vm.Number(float64(v.Int()))
	case v.CanUint():
		return vm.Number(float64(v.Uint()))
	case v.CanFloat():
		return vm.Number(v.Float())
	case kind == reflect.Bool:
		return vm.Bool(v.Bool())
	case kind == reflect.String:
		return c.VM.String(v.String())
	case depth > maxDepth:
	case kind == reflect.Pointer || kind == reflect.Interface:
		if v.IsNil() {
			break
		}
		return c.toLua(v.Elem(), depth+1)
	case kind == reflect.Struct:
		fields := c.shapeOf(v.Type()).fields
		t := c.VM.NewTable(0)
		for i := range fields {
			f := &fields[i]
			c.VM.SetField(t, f.name, c.showField(f, v.FieldByIndex(f.index), depth+1))
		}
		return t
	case kind == reflect.Slice || kind == reflect.Array:
		c.VM.Charge(v.Len())
		t := c.VM.NewTable(v.Len())
		item := c.custom[idOf(v.Type().Elem())]
		for i := range v.Len() {
			c.VM.Set(t, vm.Int(i+1), c.show(item, v.Index(i), depth+1))
		}
		return t
	case kind == reflect.Map:
		return c.mapToLua(v, depth)
	}
	return vm.Nil
}

func (c *Codec) showField(f *field, v reflect.Value, depth int) vm.Value {
	value := c.show(f.how, v, depth)
	if f.ordinal && value.IsNumber() {
		return vm.Number(value.Float() + 1)
	}
	return value
}

// mapToLua sorts the keys, as their order becomes that of pairs.
func (c *Codec) mapToLua(m reflect.Value, depth int) vm.Value {
	var entries [][2]vm.Value
	for key, value := range m.Seq2() {
		entries = append(entries, [2]vm.Value{c.toLua(key, depth+1), c.toLua(value, depth+1)})
	}
	x := exporter{c: c}
	slices.SortFunc(entries, func(a, b [2]vm.Value) int {
		first, _ := x.scalar(a[0])
		second, _ := x.scalar(b[0])
		return compareKeys(first, second)
	})
	t := c.VM.NewTable(0)
	for _, e := range entries {
		if _, ok := x.scalar(e[0]); ok {
			c.VM.Set(t, e[0], e[1])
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
	Restoring                  // after the world has been put back under other code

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
func (c *Codec) Allow(when Mode, what string) {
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
	c.VM.Raise("%s %s", what, cmp.Or(when.advice(), why))
}

// Check raises err, if there is one.
func (c *Codec) Check(err error) {
	if err != nil {
		c.VM.Raise("%v", err)
	}
}
