package bind

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua51"
)

// view is a live struct: a component, a resource, or a struct inside one.
//
// Its pointer arithmetic is safe because base is the address of a whole value of the
// root's type, and offsets come from reflection on that type. A resource never
// moves; a component is looked up again whenever Codec.Moves has changed.
type view struct {
	lua.LUserData
	c     *Codec
	shape *shape
	base  unsafe.Pointer
	moves int // of the codec when base was found

	component *Component // nil for a resource
	entity    ecs.Entity
	offset    uintptr
	name      string
	writable  Mode
}

func (c *Codec) openViews() {
	self := func(l *lua.LState, n int) *view { return l.Get(n).(*lua.LUserData).Value.(*view) }
	c.viewMeta = c.metatable(
		func(l *lua.LState) int { l.Push(self(l, 1).Get(l, l.Get(2))); return 1 },
		func(l *lua.LState) int { self(l, 1).Set(l, l.Get(2), l.Get(3)); return 0 },
		func(l *lua.LState) int {
			a, b := self(l, 1), self(l, 2)
			return lua51.Return(l, lua.LBool(a.shape == b.shape && a.address(l) == b.address(l)))
		},
		func(l *lua.LState) int { return lua51.Return(l, lua.LString(self(l, 1).text(l))) },
	)
}

func (c *Codec) newView(v view) *view {
	v.c = c
	v.Value = &v
	v.Metatable = c.viewMeta
	return &v
}

// ViewResource returns a live view of a struct that never moves. Scripts may change
// it at the given times.
func (c *Codec) ViewResource(name string, pointer reflect.Value, writable Mode) lua.LValue {
	return &c.newView(view{shape: c.shapeOf(pointer.Type().Elem()), base: pointer.UnsafePointer(), name: name, writable: writable}).LUserData
}

// viewOf returns the view of an entity's component, or nil if it has none.
func (c *Codec) viewOf(h *handle, component *Component) *view {
	for _, v := range h.views {
		if v.component == component {
			if !v.find() {
				return nil
			}
			return v
		}
	}
	if !component.Store.Get(h.entity).IsValid() {
		return nil
	}
	v := c.newView(view{shape: component.shape, component: component, entity: h.entity, name: component.Name, writable: Ticking})
	h.views = append(h.views, v)
	return v
}

// PushRow pushes an entity and views of its components, or nothing if it lacks one.
func (c *Codec) PushRow(l *lua.LState, e ecs.Entity, components []*Component) bool {
	h := c.handleOf(e)
	l.Push(&h.LUserData)
	for i, component := range components {
		v := c.viewOf(h, component)
		if v == nil {
			l.Pop(i + 1)
			return false
		}
		l.Push(&v.LUserData)
	}
	return true
}

// find reports whether the struct is still there.
func (v *view) find() bool {
	if v.moves == v.c.Moves || v.component == nil {
		return true
	}
	value := v.component.Store.Get(v.entity)
	if value.IsValid() {
		v.base = unsafe.Pointer(value.UnsafeAddr())
		v.moves = v.c.Moves
	}
	return value.IsValid()
}

func (v *view) address(l *lua.LState) unsafe.Pointer {
	if v.moves != v.c.Moves && !v.find() {
		Check(l, v.c.mustLive(v.entity))
		lua51.Raise(l, "entity %v no longer has a %s", v.entity, v.component.Name)
	}
	return unsafe.Add(v.base, v.offset)
}

func (v *view) field(l *lua.LState, key lua.LValue) *field {
	if name, ok := key.(lua.LString); ok {
		if f := v.shape.find(string(name)); f != nil {
			return f
		}
	}
	lua51.Raise(l, "%s: %v", v.name, v.shape.unknown(v.c.VM.ToString(l, key)))
	return nil
}

func (v *view) Len() int { return 0 }

func (v *view) Get(l *lua.LState, key lua.LValue) lua.LValue {
	f := v.field(l, key)
	p := unsafe.Add(v.address(l), f.offset)
	switch f.kind {
	case reflect.Float32:
		return v.c.VM.Number(float64(*(*float32)(p)))
	case reflect.Float64:
		return v.c.VM.Number(*(*float64)(p))
	case reflect.Bool:
		return lua.LBool(*(*bool)(p))
	case reflect.Struct:
		inner := *v
		inner.shape = v.c.shapeOf(f.typ)
		inner.offset = v.offset + f.offset
		inner.name = f.name
		return &v.c.newView(inner).LUserData
	}
	if f.typ == reflect.TypeFor[ecs.Entity]() {
		return v.c.Entity((*ecs.Entity)(p).OrNone(v.c.World))
	}
	return v.c.showField(f, reflect.NewAt(f.typ, p).Elem(), 0)
}

func (v *view) Set(l *lua.LState, key, value lua.LValue) {
	f := v.field(l, key)
	if v.c.Mode&v.writable == 0 {
		if v.writable == 0 {
			lua51.Raise(l, "%s.%s is only for reading", v.name, f.name)
		}
		v.c.Allow(l, v.writable, "setting "+v.name+"."+f.name)
	}
	p := unsafe.Add(v.address(l), f.offset)
	switch n, ok := value.(lua.LNumber); {
	case ok && f.kind == reflect.Float32:
		*(*float32)(p) = float32(n)
	case ok && f.kind == reflect.Float64:
		*(*float64)(p) = float64(n)
	case value == lua.LNil && f.fallback != "":
		reflect.NewAt(f.typ, p).Elem().Set(v.shape.schema.New().FieldByIndex(f.index))
	case f.kind == reflect.Array && v.c.custom[v.shape.typ] != nil:
		// The struct's own conversion may keep a count of the items.
		change := v.c.VM.NewTable(0, 1)
		change.RawSet(key, value)
		place := v.shape.schema.Value(v.address(l))
		changed := shallowCopy(place)
		Check(l, Within(v.name, v.c.FromLua(l, change, changed)))
		place.Set(changed)
	default:
		place := reflect.NewAt(f.typ, p).Elem()
		changed := shallowCopy(place)
		Check(l, Within(v.name, v.c.setField(l, f, value, changed, 0)))
		place.Set(changed)
	}
}

// fill sets the fields that a table gives.
func (v *view) fill(l *lua.LState, source lua51.Table) {
	for key, value := range lua51.Pairs(l, source) {
		v.Set(l, key, value)
	}
}

// Next leaves out the fields that are nil, as any table does.
func (v *view) Next(l *lua.LState, key lua.LValue) (lua.LValue, lua.LValue) {
	reached := key == lua.LNil
	for _, f := range v.shape.fields {
		if !reached {
			reached = key == f.key
		} else if value := v.Get(l, f.key); value != lua.LNil {
			return f.key, value
		}
	}
	return lua.LNil, lua.LNil
}

func (v *view) text(l *lua.LState) string {
	var fields []string
	for key, value := range lua51.Pairs(l, v) {
		fields = append(fields, fmt.Sprintf("%s = %s", key, v.c.VM.ToString(l, value)))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
