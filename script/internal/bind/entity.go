package bind

import (
	"fmt"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// An entity is an immediate value: its generation, above its index. A view has room for
// maxGeneration, so the world retires an index that reaches that, and no handle ever stands for
// a later entity. An old save may have a living entity of a greater generation: then the
// world supplies the bits that are missing.
const (
	indexBits     = 24
	indexMask     = 1<<indexBits - 1
	maxGeneration = 1<<(vm.ViewBits-indexBits) - 1
	// nobody is the one index that no entity may have. Zero would not do, as the low bits
	// of a generation come round to it.
	nobody = indexMask
)

// indexError is an entity that has no value, as its index is too large.
type indexError ecs.Entity

func (e indexError) Error() string {
	return fmt.Sprintf("entity %v is out of a script's reach: a world with scripts can have 16,777,215 entities at once", ecs.Entity(e))
}

// pack panics with an indexError, which the machine reports as an error of the script's.
func pack(e ecs.Entity) uint64 {
	if e.Index() >= nobody {
		panic(indexError(e))
	}
	return e.Bits()>>32<<indexBits | uint64(e.Index())
}

// unpack undoes pack, from so many of its bits.
func (c *Codec) unpack(packed uint64, bits int) ecs.Entity {
	if e := spread(packed); c.World.Alive(e) {
		return e
	}
	return c.unpackDoubtful(packed, bits)
}

// spread is unpack for an entity that is alive, and has all its bits. For any other it
// gives one that is dead.
func spread(packed uint64) ecs.Entity {
	return ecs.EntityFromBits(packed>>indexBits<<32 | packed&indexMask)
}

func (c *Codec) unpackDoubtful(packed uint64, bits int) ecs.Entity {
	index := packed & indexMask
	if index == nobody {
		return ecs.Entity{}
	}
	if old := c.World.EntityAt(uint32(index)); pack(old)&(1<<bits-1) == packed {
		return old
	}
	return spread(packed)
}

// Entity returns an entity as a value, and nil for the zero Entity.
func Entity(e ecs.Entity) vm.Value {
	if e == (ecs.Entity{}) {
		return vm.Nil
	}
	return vm.Entity(pack(e))
}

// Nobody returns no entity as a value, for where nil would not say "entity".
func Nobody() vm.Value { return vm.Entity(nobody) }

// EntityOf returns the entity that a value is, if it is one.
func (c *Codec) EntityOf(v vm.Value) (ecs.Entity, bool) {
	if !v.IsEntity() {
		return ecs.Entity{}, false
	}
	return c.unpack(v.Entity(), vm.EntityBits), true
}

// Living is an entity that must be alive, as an argument of a [Func].
type Living struct{ ecs.Entity }

// Property is a field of every entity that is not a component.
type Property struct {
	Name, Type, Doc string
	Get             func(e ecs.Entity) vm.Value
	// Set is nil if the property is only read.
	Set func(e ecs.Entity, v vm.Value) error
}

// member is a field of entities: a method, a property or a component.
type member struct {
	method    *Held
	property  *Property
	component *Component
}

// AddProperty gives entities a property.
func (c *Codec) AddProperty(p Property) { c.members[p.Name] = member{property: &p} }

func (c *Codec) openEntities() {
	c.setToString(Nobody(), "entity.tostring", func(v vm.Value) string {
		e, _ := c.EntityOf(v)
		return "entity " + e.String()
	})
	Convert(c, "shoal.Entity", func(v vm.Value, dst *ecs.Entity) error {
		var ok bool
		*dst, ok = c.EntityOf(v)
		if !ok && v != vm.Nil {
			return Wanted("entity", v)
		}
		return nil
	}, Entity)
	Convert(c, "shoal.Entity", func(v vm.Value, dst *Living) (err error) {
		*dst, err = c.Living(v)
		return err
	}, nil)
}

// Living returns the entity that a value is, or an error unless it is one that is alive.
func (c *Codec) Living(v vm.Value) (Living, error) {
	e, ok := c.EntityOf(v)
	if !ok {
		return Living{}, Wanted("entity", v)
	}
	return Living{e}, c.mustLive(e)
}

func (c *Codec) mustLive(e ecs.Entity) error {
	if c.World.Alive(e) {
		return nil
	}
	return deadError(e)
}

type deadError ecs.Entity

func (e deadError) Error() string {
	return fmt.Sprintf("entity %v is dead: ask e:alive() first", ecs.Entity(e))
}

// knownMember is an entry of the cache of members, which goes by the bits of a string.
type knownMember struct {
	key        vm.Value
	generation uint64
	name       string
	member
	function vm.Value // of a method
}

// recall returns the member that a key names, if that is in the cache.
func (c *Codec) recall(key vm.Value) *knownMember {
	if known := &c.knownMembers[cacheIndex(key)]; known.key == key && known.generation == c.VM.Generation()+1 {
		return known
	}
	return nil
}

// memberAt returns the member that a key names. The result lasts until the next call.
func (c *Codec) memberAt(key vm.Value) (*knownMember, error) {
	if known := c.recall(key); known != nil {
		return known, nil
	}
	name := c.Describe(key)
	m, ok := c.members[name]
	if !ok {
		var err error
		m.component, err = c.componentOfEntity(name)
		if err != nil {
			return nil, err
		}
	}
	known := &c.knownMembers[cacheIndex(key)]
	*known = knownMember{key: key, generation: c.VM.Generation() + 1, name: name, member: m}
	if m.method != nil {
		known.function = m.method.Value()
	}
	return known, nil
}

func (c *Codec) indexEntity(object, key vm.Value) vm.Value {
	m := c.recall(key)
	if m == nil {
		var err error
		m, err = c.memberAt(key)
		c.Check(err)
	}
	if m.method != nil {
		return m.function
	}
	if m.component != nil {
		if v := c.boundView(spread(object.Entity()), m.component); v != vm.Nil {
			return v
		}
	}
	e := c.unpack(object.Entity(), vm.EntityBits)
	if m.component != nil { // again, for an old entity that has not all its bits
		if v := c.boundView(e, m.component); v != vm.Nil {
			return v
		}
	}
	c.Check(c.mustLive(e))
	if m.property != nil {
		return m.property.Get(e)
	}
	return vm.Nil
}

// Merge does what e[key] = v does in a script, except that a component which e has
// keeps the fields that v leaves out.
func (c *Codec) Merge(e ecs.Entity, key, v vm.Value) error { return c.assign(e, key, v, true) }

func (c *Codec) assign(e ecs.Entity, key, v vm.Value, merge bool) error {
	if c.Mode != Ticking {
		c.allow(Ticking, "setting "+c.Describe(key))
	}
	if err := c.mustLive(e); err != nil {
		return err
	}
	m, err := c.memberAt(key)
	if err != nil {
		return err
	}
	c.VM.Unbind()
	switch name := m.name; {
	case m.component != nil:
		return Within(name, c.setComponent(e, m.component, v, merge))
	case m.property == nil || m.property.Set == nil:
		return fmt.Errorf("an entity's %s cannot be set", name)
	default:
		return Within(name, m.property.Set(e, v))
	}
}
