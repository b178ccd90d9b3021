package ecs

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// component is one component type of one world.
//
// A look-up goes from an entity through records to a location (see record):
//   - For a chunked component, records is the world's table. The location's chunk
//     number picks one of columns, and its row a value.
//   - A pool has its own records, and the location is an index into members and values.
//
// Each kind leaves the other's fields empty, so a look-up tries both and never
// branches on the kind.
type component struct {
	records []record
	columns []column // by chunk number; nil or missing where the component is not
	members []Entity // of a pool: the entity of each value
	values  column   // of a pool, with the capacity of members

	*schema.Type
	name       string
	id         int
	smallSize  uintptr // its size if it is a small value, or else 0: see values.go
	pooled     bool
	internal   bool           // it is this package's own bookkeeping
	declared   unsafe.Pointer // see Dynamic.SetDefaults
	standIn    bool           // for one that a save holds and the game has not used: see stand_in.go
	addEdge    *edge          // the last one taken that adds it
	removeEdge *edge          // the last one taken that removes it

	added, removed []func(Entity, unsafe.Pointer)
	captured       func(value unsafe.Pointer) // see Dynamic.OnCapture
	released       func(value unsafe.Pointer)
	pending        pendingChanges
	digest         schema.Digest // scratch for Hash
	hashed         bool
	held           bool // an archetype with it has had room for entities
}

// column is a component's array in one chunk, or in its pool.
type column struct {
	base          unsafe.Pointer
	changeCounter // it has been handed out for writing
}

// changeCounter counts changes lazily: a writer only sets dirty, and a query that wants
// to know folds that into version.
type changeCounter struct {
	version uint32
	dirty   bool
}

// ComponentOption configures [Register] and [Define].
type ComponentOption interface{ configure(*componentConfig) }

type componentConfig struct {
	name    string
	storage Storage
}

// Storage is where the values of a component live. It is a [ComponentOption].
type Storage uint8

const (
	// Chunked components sit in archetype chunks, the default. They iterate
	// fastest, but adding or removing one moves all the others of its entity.
	Chunked Storage = iota
	// Sparse components sit in a packed pool of their own. Adding or removing one
	// moves nothing else, but only a node query can hold or filter on it.
	Sparse
)

func (s Storage) configure(c *componentConfig) { c.storage = s }

// Named is a [ComponentOption] that sets a component's stable name.
//
// The default is the name of the Go type without its package, or what its method
// StableName() string returns if it has one. Resources and events are named in
// those two ways too.
type Named string

func (n Named) configure(c *componentConfig) { c.name = string(n) }

// Register chooses the options of component T. Without options it is not needed:
// any use registers a component. It panics if T is already in use with other
// options, or if another component has its name.
func Register[T any](s Scope, options ...ComponentOption) {
	enter(s).world.register(reflect.TypeFor[T](), options...)
}

// canBeComponent reports whether the field of a bundle or a query may name the type: it
// is declared by a package, or has been registered under a name.
func (w *World) canBeComponent(t *schema.Type) bool {
	return t.Kind != schema.Entity && (t.Go.PkgPath() != "" || w.byType[t.Go] != nil)
}

func componentOf[T any](w *World) *component { return w.component(reflect.TypeFor[T]()) }

func (w *World) component(typ reflect.Type) *component {
	if c := w.byType[typ]; c != nil {
		return c
	}
	return w.register(typ)
}

func (w *World) register(typ reflect.Type, options ...ComponentOption) *component {
	// The options apply over those in use, or else over the defaults.
	c := w.byType[typ]
	var config componentConfig
	if c != nil {
		config = c.config()
	} else {
		config.name = schema.Of(typ).StableName()
	}
	for _, o := range options {
		o.configure(&config)
	}

	// A known component must stay as it is. A new one needs a fit type and a free name.
	switch {
	case c != nil && config != c.config():
		panic(fmt.Sprintf("ecs: component %s is already in use with other options: call Register before its first use", c.name))
	case c != nil:
		return c
	case typ == reflect.TypeFor[Entity]():
		panic("ecs: Entity is not a component: put it in a field of one")
	case config.name == "" || typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Interface:
		panic(fmt.Sprintf("ecs: %v cannot be a component: declare a named type for it, such as a struct", typ))
	}
	if other := w.componentNamed(config.name); other != nil {
		panic(fmt.Sprintf("ecs: components %v and %v are both named %q: give one another name with ecs.Register and ecs.Named",
			other.Go, typ, config.name))
	}
	c, err := w.firstUse(typ, config)
	mustWake(err)
	return c
}

// firstUse adds a component, with the values that a loaded save holds for it.
func (w *World) firstUse(typ reflect.Type, config componentConfig) (*component, error) {
	if old := w.heldStandIn(config.name); old != nil {
		return w.wakeComponent(old, schema.Of(typ), config)
	}
	return w.addComponent(typ, config), nil
}

func (w *World) addComponent(typ reflect.Type, config componentConfig) *component {
	c := w.newComponent(schema.Of(typ), config)
	switch typ {
	case reflect.TypeFor[family]():
		w.families = c
		w.watchPool(c)
		c.internal = true
	case reflect.TypeFor[labelled]():
		w.labelled = c
		c.internal = true
	case reflect.TypeFor[identified]():
		w.identified = c
		c.internal = true
	}
	w.components = insertByName(w.components, c)
	w.byType[typ] = c
	return c
}

// newComponent returns a component that the caller must put in w.components.
func (w *World) newComponent(t *schema.Type, config componentConfig) *component {
	c := &component{Type: t, name: config.name, id: len(w.components), smallSize: smallSizeOf(t)}
	if config.storage == Sparse {
		c.pooled = true
		w.pools = insertByName(w.pools, c)
	} else {
		c.records = w.records
	}
	return c
}

func (w *World) componentNamed(name string) *component {
	if i, ok := findByName(w.components, name); ok && !w.components[i].standIn {
		return w.components[i]
	}
	return nil
}

func (c *component) key() string { return c.name }

func (c *component) config() componentConfig {
	if c.pooled {
		return componentConfig{c.name, Sparse}
	}
	return componentConfig{c.name, Chunked}
}

// columnAt returns the component's column in a chunk, or nil.
func (c *component) columnAt(number uint64) *column {
	if number < uint64(len(c.columns)) && c.columns[number].base != nil {
		return &c.columns[number]
	}
	return nil
}

// find returns the address of e's value, or nil. With write, it counts as a change.
func (c *component) find(e Entity, write bool) unsafe.Pointer { return c.lookUp(e, c.Size, write) }

// lookUp is find, for a caller that knows the size as a constant. The arithmetic is safe
// because only a living entity's location passes either bounds check.
func (c *component) lookUp(e Entity, size uintptr, write bool) unsafe.Pointer {
	return inlinePointer(func() unsafe.Pointer {
		records := c.records
		if i := uint(uint32(e.bits)); i < uint(len(records)) {
			location := uint64(records[i]) - e.bits
			if location < uint64(len(c.members)) {
				if write {
					c.values.touch()
				}
				return unsafe.Add(c.values.base, uintptr(location)*size)
			}
			if columns := c.columns; location>>rowBits < uint64(len(columns)) {
				if col := &columns[location>>rowBits]; col.base != nil {
					p := unsafe.Add(col.base, uintptr(location&rowMask)*size)
					if write {
						col.touch()
					}
					return p
				}
			}
		}
		return nil
	})
}

// inlinePointer gets lookUp inlined into a game's loops although it is over the compiler's
// budget, against which the body of a function literal does not count. If that rule
// changes, only speed suffers.
func inlinePointer(f func() unsafe.Pointer) unsafe.Pointer { return f() }

func (c *component) holds(e Entity) bool {
	location := locationIn(c.records, e)
	return location < uint64(len(c.members)) || c.columnAt(location>>rowBits) != nil
}

// touch marks a column as changed. Parallel tasks may do so together: they can
// only set the one byte, and nothing acts on it until they are done. Testing it first
// is quicker, and keeps them from contending for its cache line.
//
//go:norace
func (col *column) touch() {
	if !col.dirty {
		col.dirty = true
	}
}
