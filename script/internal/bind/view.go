package bind

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// A view is a live struct: a component, a resource, or a struct inside one. As a value it is
// the number of a viewKind and an entity, so it takes no memory and follows a row that moves.
//
// The pointer arithmetic here is safe because each root is the address of a whole value of
// its type, and offsets come from the schema of that type. A resource never moves. A
// component is looked up on each use, but for those that are bound: whatever may move one
// calls Unbind first.

// viewKind is what the views of one struct have in common.
type viewKind struct {
	number int
	// path is its name in saves: that of the root and then those of fields, with slashes.
	path  string
	label string // for messages
	shape *shape
	inner []*viewKind // of each field that is a struct, once it has been needed

	component *Component     // nil for a resource
	resource  unsafe.Pointer // the root
	root      *schema.Type
	offset    uintptr // from the root
	writable  Mode
	storage   *vm.Storage // all that, for the machine
}

// resourceMark begins the path of a resource.
const resourceMark = "@"

var errTooManyViews = fmt.Errorf("scripts may use at most %d kinds of component, resource and struct within those", vm.ViewKinds)

// addKind numbers a kind.
func (c *Codec) addKind(k viewKind) (*viewKind, error) {
	if len(c.kinds) == vm.ViewKinds {
		return nil, errTooManyViews
	}
	k.number = len(c.kinds)
	k.inner = make([]*viewKind, len(k.shape.fields))
	c.kinds = append(c.kinds, &k)
	c.describeStorage(&k)
	return &k, nil
}

func (c *Codec) kindOf(component *Component) (k *viewKind, err error) {
	if component.kind == nil {
		component.kind, err = c.addKind(viewKind{
			path: component.Name, label: component.Name, shape: component.shape,
			component: component, root: component.shape.schema, writable: Ticking,
		})
	}
	return component.kind, err
}

func (c *Codec) innerKind(outer *viewKind, f *field) (k *viewKind, err error) {
	if outer.inner[f.number] == nil {
		inner := *outer
		inner.path += "/" + f.name
		inner.label = f.name
		inner.shape = c.shapeOf(f.typ)
		inner.offset += f.offset
		outer.inner[f.number], err = c.addKind(inner)
	}
	return outer.inner[f.number], err
}

// ViewResource returns a live view of a struct that never moves. Scripts may change
// it at the given times.
func (c *Codec) ViewResource(name string, pointer reflect.Value, writable Mode) vm.Value {
	if c.resources[name] == nil {
		s := c.shapeOf(pointer.Type().Elem())
		k, err := c.addKind(viewKind{path: resourceMark + name, label: name, shape: s, resource: pointer.UnsafePointer(), root: s.schema, writable: writable})
		c.Check(err)
		c.resources[name] = k
	}
	return vm.View(c.resources[name].number, 0)
}

// ViewName returns what a kind of view is called in saves and hashes.
func (c *Codec) ViewName(kind int) string { return c.kinds[kind].path }

// ViewKind undoes [Codec.ViewName], if the game still has such a struct.
func (c *Codec) ViewKind(name string) (kind int, ok bool) {
	path := strings.Split(name, "/")
	var k *viewKind
	if resource, isResource := strings.CutPrefix(path[0], resourceMark); isResource {
		k = c.resources[resource]
	} else if component, err := c.Component(path[0]); err == nil {
		k, _ = c.kindOf(component) // nil if there are too many
	}
	for _, step := range path[1:] {
		if k == nil {
			break
		}
		f := k.shape.find(step)
		if f == nil || f.kind != reflect.Struct {
			return 0, false
		}
		k, _ = c.innerKind(k, f)
	}
	if k == nil {
		return 0, false
	}
	return k.number, true
}

// blank returns a view of a component of no entity, to stand for that component in the heap.
func (c *Codec) blank(component *Component) vm.Value {
	k, err := c.kindOf(component)
	c.Check(err)
	return vm.View(k.number, 0)
}

// boundView returns a view of an entity's component, ready for use, or nil if it has none.
func (c *Codec) boundView(e ecs.Entity, component *Component) vm.Value {
	p := component.Store.Address(e)
	if p == nil {
		return vm.Nil
	}
	if component.kind == nil {
		c.blank(component)
	}
	v := vm.View(component.kind.number, pack(e))
	c.VM.Bind(v, p, c.Mode == Ticking)
	return v
}

// place is a view, taken apart.
type place struct {
	*viewKind
	entity ecs.Entity
	at     unsafe.Pointer // of the struct
}

// overwritten is what a component was before a statement with several targets began to store.
type overwritten struct {
	component *Component
	entity    ecs.Entity
	value     unsafe.Pointer
}

// store is one of a statement's stores, and the budget that was left after it.
type store struct {
	statement uint32
	stored    int
	budget    int64
}

// locate finds the struct of a view, or raises an error.
func (c *Codec) locate(view vm.Value) place {
	kind, bits := view.View()
	if kind >= len(c.kinds) {
		c.VM.Raise("this view is of a component that the game no longer has")
	}
	p := place{viewKind: c.kinds[kind]}
	root := p.resource
	if p.component != nil {
		p.entity = c.unpack(bits, vm.ViewBits)
		root = p.component.Store.Address(p.entity)
	}
	if root == nil {
		c.Check(c.mustLive(p.entity))
		c.VM.Raise("entity %v no longer has a %s", p.entity, p.component.Name)
	}
	p.at = unsafe.Add(root, p.offset)
	return p
}

// source is locate for a view that is being copied from. In a, b = b, a it finds the
// struct as it was when the statement read it.
func (c *Codec) source(view vm.Value) place {
	p := c.locate(view)
	for _, old := range c.overwritten {
		if c.swapping && old.component == p.component && old.entity == p.entity {
			p.at = unsafe.Add(old.value, p.offset)
			break
		}
	}
	return p
}

// keepForSwap remembers a component that is about to be stored to.
func (c *Codec) keepForSwap(e ecs.Entity, component *Component) {
	if component == nil {
		return
	}
	if p := component.Store.Address(e); p != nil {
		t := component.shape.schema
		old := t.Alloc(1)
		t.Assign(old, p)
		c.overwritten = append(c.overwritten, overwritten{component, e, old})
	}
}

func (c *Codec) fieldOf(k *viewKind, key vm.Value) *field {
	if key.IsString() {
		if f := c.fieldAt(k.shape, key); f != nil {
			return f
		}
	}
	c.VM.Raise("%s: %v", k.label, k.shape.unknown(c.Describe(key)))
	return nil
}

// Index is for the machine: it reads a field of an entity or a view.
func (c *Codec) Index(object, key vm.Value) vm.Value {
	if object.IsEntity() {
		return c.indexEntity(object, key)
	}
	c.mustBeView(object)
	p := c.locate(object)
	if k := p.shape.keyed; k != nil {
		return k.get(p.at, c.Describe(key))
	}
	c.VM.Bind(object, p.at, c.Mode&p.writable != 0)
	return c.get(p, c.fieldOf(p.viewKind, key))
}

// SetIndex is for the machine: it writes a field of an entity or a view.
func (c *Codec) SetIndex(object, key, v vm.Value) {
	// The machine makes some stores by itself, so the last that came here may be of another statement.
	statement, stored, precedes := c.VM.Assignment()
	last := c.lastStore
	follows := statement == last.statement && stored > last.stored && c.VM.Budget() == last.budget
	if !follows {
		c.overwritten = c.overwritten[:0]
	}
	c.swapping = follows
	if e, ok := c.EntityOf(object); ok {
		if precedes {
			m, err := c.memberAt(key)
			c.Check(err)
			c.keepForSwap(e, m.component)
		}
		c.Check(c.assign(e, key, v, false))
	} else {
		c.mustBeView(object)
		c.setInView(object, key, v, precedes)
	}
	c.lastStore = store{statement, stored, c.VM.Budget()}
	c.swapping = false
}

func (c *Codec) setInView(view, key, v vm.Value, precedes bool) {
	p := c.locate(view)
	if k := p.shape.keyed; k != nil {
		c.mustBeWritable(p, c.Describe(key))
		c.Check(Within(p.label, c.setKeyed(k, p.at, key, v)))
		return
	}
	f := c.fieldOf(p.viewKind, key)
	if precedes && f.typ.Kind() == reflect.Struct {
		c.keepForSwap(p.entity, p.component)
	}
	c.VM.Bind(view, p.at, c.Mode&p.writable != 0)
	c.set(p, f, v)
}

func (c *Codec) mustBeView(v vm.Value) {
	if v.Type() != vm.TypeView {
		c.VM.Raise("attempt to index a userdata value")
	}
}
