package script

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua51"
)

const maxLayers = 32

func (p *program) spaceAPI() []bind.Func {
	space := collision.SpaceOf(p.world)
	contacts := ecs.ReadResource[collision.Contacts](p.world)
	return []bind.Func{
		def("shoal.layers(...)", bind.Loading,
			`Names the collision layers, beside "default". A layer or a mask is then names such as "player enemy", or "all".`, p.declareLayers),
		def("shoal.space.at(x, y, filter?)", bind.Always, "Returns the entities whose colliders hold a point.",
			func(x, y float32, f collision.Filter) []ecs.Entity { return space.AppendAt(nil, geom.XY(x, y), f) }),
		def("shoal.space.in_rect(x, y, width, height, filter?)", bind.Always, "Returns the entities whose colliders overlap a box.",
			func(x, y, width, height float32, f collision.Filter) []ecs.Entity {
				return space.AppendInRect(nil, rect(x, y, width, height), f)
			}),
		def("shoal.space.in_circle(x, y, radius, filter?)", bind.Always, "Returns the entities whose colliders come within a radius.",
			func(x, y, radius float32, f collision.Filter) []ecs.Entity {
				return space.AppendInCircle(nil, geom.XY(x, y), radius, f)
			}),
		def("shoal.space.nearest(x, y, radius?, filter?)", bind.Always, "Returns the nearest collider, if one is within the radius.",
			func(x, y, radius float32, f collision.Filter) *collision.Hit {
				return found(space.Nearest(geom.XY(x, y), cmp.Or(radius, float32(math.Inf(1))), f))
			}),
		def("shoal.space.raycast(x1, y1, x2, y2, filter?)", bind.Always, "Returns the first collider on the way from one point to another, if any.",
			func(x1, y1, x2, y2 float32, f collision.Filter) *collision.Hit {
				ray, length := rayBetween(geom.XY(x1, y1), geom.XY(x2, y2))
				return found(space.Raycast(ray, length, f))
			}),
		def("shoal.space.cast(collider, x1, y1, x2, y2, filter?)", bind.Always, "Is shoal.space.raycast for the shape of a Collider.",
			func(c collision.Collider, x1, y1, x2, y2 float32, f collision.Filter) *collision.Hit {
				ray, length := rayBetween(geom.XY(x1, y1), geom.XY(x2, y2))
				return found(space.Cast(c, ray, length, f))
			}),
		def("shoal.space.refresh()", bind.Ticking, "Lets the space see what has been spawned or moved in this tick.", func() {
			p.VM.Charge(200 + p.world.Len())
			space.Refresh()
		}),
		def("Entity:contacts()", bind.Always, "Returns its contacts of the last tick. It is a in each.",
			func(e ecs.Entity) (list []ownContact) {
				for _, c := range contacts.AppendOf(nil, e) {
					list = append(list, ownContact{c, c.B})
				}
				return list
			}),
		def("Entity:touches(other)", bind.Always, "Reports whether it had a contact with another in the last tick.", func(e, other ecs.Entity) bool {
			_, ok := contacts.Find(e, other)
			return ok
		}),
	}
}

// ownContact is a contact as one of its entities sees it.
type ownContact struct {
	collision.Contact
	Other ecs.Entity
}

func found[T any](value T, ok bool) *T {
	if !ok {
		return nil
	}
	return &value
}

func rayBetween(from, to geom.Vec2) (ray geom.Ray, length float32) {
	way := to.Sub(from)
	return geom.Ray{Origin: from, Dir: way.Unit()}, way.Len()
}

func (p *program) declareLayers(names ...string) error {
	for _, name := range names {
		switch {
		case name == "all" || len(strings.Fields(name)) != 1 || slices.Contains(p.layers, name):
			return fmt.Errorf("the name %q is taken, or is not one word", name)
		case len(p.layers) == maxLayers:
			return fmt.Errorf("there can be %d layers at most", maxLayers)
		}
		p.layers = append(p.layers, name)
	}
	return nil
}

// readLayers takes names, in a string or a list, or the bits as a number.
func (p *program) readLayers(l *lua.LState, v lua.LValue, dst *collision.Layers) error {
	if v.Type() == lua.LTNumber {
		return bind.Read(p.Codec, l, v, (*uint32)(dst))
	}
	names, ok := v.(lua.LString)
	if !ok {
		var list []string
		if err := bind.Read(p.Codec, l, v, &list); err != nil {
			return err
		}
		names = lua.LString(strings.Join(list, " "))
	}
	*dst = 0
	for name := range strings.FieldsSeq(string(names)) {
		switch i := slices.Index(p.layers, name); {
		case name == "all":
			*dst = collision.All
		case i >= 0:
			*dst |= 1 << i
		default:
			return fmt.Errorf("%w; shoal.layers declares them", unknown("layer", name, p.layers))
		}
	}
	return nil
}

// readPolygon takes a list of corners, or the fields of the component.
func (p *program) readPolygon(l *lua.LState, v lua.LValue, dst *collision.Polygon) error {
	t, ok := lua51.AsTable(v)
	if ok && t.Len() > 0 {
		dst.Count = t.Len()
		return bind.Read(p.Codec, l, v, &dst.Corners)
	}
	before := dst.Count
	if err := p.SetStruct(l, v, reflect.ValueOf(dst).Elem()); err != nil || !ok {
		return err
	}
	if corners, given := lua51.AsTable(t.Get(l, lua.LString("corners"))); given && t.Get(l, lua.LString("count")) == lua.LNil {
		dst.Count = corners.Len()
		// A list that was read from a polygon has all eight, the unused as (0, 0).
		padded := dst.Count == len(dst.Corners)
		for padded && dst.Count > before && dst.Corners[dst.Count-1] == (geom.Vec2{}) {
			dst.Count--
		}
	}
	return nil
}

func (p *program) showLayers(layers collision.Layers) lua.LValue {
	if layers == collision.All {
		return lua.LString("all")
	}
	if uint64(layers)>>len(p.layers) != 0 {
		return lua.LNumber(layers)
	}
	var names []string
	for i, name := range p.layers {
		if layers&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return lua.LString(strings.Join(names, " "))
}

// contactEvent is any event that embeds a [collision.Contact].
type contactEvent interface {
	Of(ecs.Entity) (collision.Contact, bool)
}

// tellBoth hands a contact to the scripts of its two entities, turned so that each
// is a, with the other as b and as other.
func (p *program) tellBoth(l *lua.LState, name string, event reflect.Value) {
	contact := event.FieldByName("Contact").Interface().(collision.Contact)
	for _, e := range []ecs.Entity{contact.A, contact.B} {
		if p.scripts[p.scriptName(e)][name] == nil {
			continue
		}
		mine, _ := contact.Of(e)
		turned := reflect.New(event.Type()).Elem()
		turned.Set(event)
		turned.FieldByName("Contact").Set(reflect.ValueOf(mine))
		t := p.ToLua(turned).(*lua.LTable)
		t.RawSetString("other", p.Entity(mine.B))
		p.tell(l, e, name, t)
	}
}
