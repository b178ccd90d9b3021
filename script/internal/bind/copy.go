package bind

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Shallow returns a new table with the entries of a table or a view. Views among them are
// copied too, as they would not last.
func (c *Codec) Shallow(source vm.Value) vm.Value {
	if n, ok := c.countIfAll(source, isNoView); ok {
		c.VM.Charge(2 * n)
		return c.VM.Duplicate(source)
	}
	t := c.VM.NewTable(c.Len(source))
	for key, v := range c.Pairs(source) {
		c.VM.Charge(2)
		if v.Type() == vm.TypeView {
			v = c.Shallow(v)
		}
		c.VM.Set(t, key, v)
	}
	return t
}

// countIfAll returns how many entries a table has, if all its keys and values pass a test.
func (c *Codec) countIfAll(t vm.Value, passes func(vm.Value) bool) (n int, ok bool) {
	if !t.IsTable() {
		return 0, false
	}
	items, keys, values := c.VM.Entries(t)
	for _, v := range items {
		if !passes(v) {
			return 0, false
		}
		if v != vm.Nil {
			n++
		}
	}
	for i, v := range values {
		if v == vm.Nil {
			continue
		}
		if !passes(v) || !passes(keys[i]) {
			return 0, false
		}
		n++
	}
	return n, true
}

func isNoView(v vm.Value) bool { return v.Type() != vm.TypeView }

// isShared reports whether a deep copy holds a value as it is.
func isShared(v vm.Value) bool { return !IsTable(v) && !v.IsEntity() }

// copier is the scratch space of [Codec.Copy].
type copier struct {
	copies  map[vm.Value]vm.Value
	waiting []vm.Value
	// family has the clone of each entity of a family. It is filled when first needed.
	family          map[ecs.Entity]ecs.Entity
	original, clone ecs.Entity
}

// Copy returns a deep copy of a table, which shares within itself as the original does.
// Metatables, functions and classes, which are tables with an __index, are not copied. If
// the table is original's, and clone is a clone of that, the entities of the one's family
// are replaced by those of the other's. Any other value than a table gives an empty one.
func (c *Codec) Copy(source vm.Value, original, clone ecs.Entity) vm.Value {
	l := c.VM
	if !source.IsTable() {
		return l.NewTable(0)
	}
	if n, ok := c.countIfAll(source, isShared); ok {
		c.Copied += n
		twin := l.Duplicate(source)
		l.SetMetatable(twin, l.Metatable(source))
		return twin
	}
	s := &c.copier
	*s = copier{copies: s.copies, waiting: s.waiting[:0], original: original, clone: clone}
	if s.copies == nil || len(s.copies) > 64 { // clearing a large map would slow the small copies
		s.copies = map[vm.Value]vm.Value{}
	}
	clear(s.copies)
	root := c.beginCopy(source)
	for i := 0; i < len(s.waiting); i++ {
		from := s.waiting[i]
		to := s.copies[from]
		for key, v := range c.Pairs(from) {
			c.Copied++
			key = c.copyOf(key)
			v = c.copyOf(v)
			if key.IsString() && i == 0 {
				l.SetNamed(to, key, v) // so that the copies share a shape
			} else {
				l.Set(to, key, v)
			}
		}
		l.SetMetatable(to, l.Metatable(from))
	}
	return root
}

func (c *Codec) beginCopy(source vm.Value) vm.Value {
	t := c.VM.NewTable(c.VM.Len(source))
	c.copier.copies[source] = t
	c.copier.waiting = append(c.copier.waiting, source)
	return t
}

func (c *Codec) copyOf(v vm.Value) vm.Value {
	switch v.Type() {
	case vm.TypeTable:
		if known, ok := c.copier.copies[v]; ok {
			return known
		}
		if c.VM.GetField(v, "__index") == vm.Nil {
			return c.beginCopy(v)
		}
	case vm.TypeEntity:
		e, _ := c.EntityOf(v)
		if twin, ok := c.cloneOf(e); ok {
			return Entity(twin)
		}
	case vm.TypeView:
		kind, bits := v.View()
		if twin, ok := c.cloneOf(c.unpack(bits, vm.ViewBits)); ok {
			return vm.View(kind, pack(twin))
		}
	}
	return v
}

// cloneOf returns the clone of an entity, if it is of the family that has been cloned.
func (c *Codec) cloneOf(e ecs.Entity) (ecs.Entity, bool) {
	s := &c.copier
	if s.family == nil && c.World.Alive(s.original) {
		// A new clone's root has no parent, and its family is in the order of the original's.
		tree := ecs.TreeOf(c.World)
		original := s.original
		clone := s.clone
		for tree.Parent(clone) != (ecs.Entity{}) {
			original = tree.Parent(original)
			clone = tree.Parent(clone)
		}
		s.family = map[ecs.Entity]ecs.Entity{}
		clones := tree.AppendFamily(nil, clone)
		for i, member := range tree.AppendFamily(nil, original) {
			if i < len(clones) {
				s.family[member] = clones[i]
			}
		}
	}
	twin, ok := s.family[e]
	return twin, ok
}
