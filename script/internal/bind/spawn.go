package bind

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// maxParts is how many of a table's entries [Codec.Spawn] looks at: the bits of its result.
const maxParts = 64

// Spawn makes an entity with the components that a table gives, in one step. It leaves to
// [Codec.Merge] the entries that need an entity to exist, and those that are no component.
// Bit i of taken is set if it has dealt with entry i, in the order of [Codec.Pairs].
func (c *Codec) Spawn(spec vm.Value) (e ecs.Entity, taken uint64, err error) {
	c.parts = c.parts[:0]
	var room [8]*converter
	types := room[:0]
	i := -1
	for key, v := range c.Pairs(spec) {
		i++
		component := c.plainComponent(key)
		if component == nil || !v.Truth() || i >= maxParts {
			continue
		}
		if slices.Contains(types, component.how) {
			continue // it has two names
		}
		types = append(types, component.how)
		c.VM.Charge(setCost)
		if err := c.compose(component, nil, v); err != nil {
			return e, 0, Within(component.Name, err)
		}
		c.parts = append(c.parts, ecs.Part{Store: component.Store, Value: component.draft})
		taken |= 1 << i
	}
	c.VM.Unbind()
	return c.World.SpawnFrom(c.parts), taken, nil
}

// plainComponent returns the component that a key names, unless that holds tables.
func (c *Codec) plainComponent(key vm.Value) *Component {
	if !key.IsString() || !IsComponentName(c.VM.Text(key)) {
		return nil
	}
	m, err := c.memberAt(key)
	if err != nil || m.component == nil || m.component.tables != nil {
		return nil
	}
	return m.component
}
