package script

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

const maxLayers = 32

func (p *program) spaceAPI() []bind.Func {
	space := collision.SpaceOf(p.world)
	contacts := ecs.ReadResource[collision.Contacts](p.world)
	var touching []collision.Contact
	var own []ownContact
	return []bind.Func{
		def("shoal.layers(...)", bind.Loading,
			`Names the collision layers, beside "default". A layer or a mask is then names such as "player enemy", or "all".`, p.declareLayers),
		def("shoal.space.at(x, y, filter?)", bind.Always, "Returns the entities whose colliders hold a point.",
			in3out1(func(x, y float32, f collision.Filter) []ecs.Entity {
				return p.keepFound(space.AppendAt(p.found[:0], geom.XY(x, y), f))
			})),
		def("shoal.space.in_rect(x, y, width, height, filter?)", bind.Always, "Returns the entities whose colliders overlap a box.",
			in5out1(func(x, y, width, height float32, f collision.Filter) []ecs.Entity {
				return p.keepFound(space.AppendInRect(p.found[:0], rect(x, y, width, height), f))
			})),
		def("shoal.space.in_circle(x, y, radius, filter?)", bind.Always, "Returns the entities whose colliders come within a radius.",
			in4out1(func(x, y, radius float32, f collision.Filter) []ecs.Entity {
				return p.keepFound(space.AppendInCircle(p.found[:0], geom.XY(x, y), radius, f))
			})),
		def("shoal.space.nearest(x, y, radius?, filter?)", bind.Always, "Returns the nearest collider, if one is within the radius.",
			in4out1(func(x, y, radius float32, f collision.Filter) *collision.Hit {
				return p.keepHit(space.Nearest(geom.XY(x, y), cmp.Or(radius, float32(math.Inf(1))), f))
			})),
		def("shoal.space.raycast(x1, y1, x2, y2, filter?)", bind.Always, "Returns the first collider on the way from one point to another, if any.",
			in5out1(func(x1, y1, x2, y2 float32, f collision.Filter) *collision.Hit {
				ray, length := rayBetween(geom.XY(x1, y1), geom.XY(x2, y2))
				return p.keepHit(space.Raycast(ray, length, f))
			})),
		def("shoal.space.cast(collider, x1, y1, x2, y2, filter?)", bind.Always, "Is shoal.space.raycast for the shape of a Collider.",
			in6out1(func(c collision.Collider, x1, y1, x2, y2 float32, f collision.Filter) *collision.Hit {
				ray, length := rayBetween(geom.XY(x1, y1), geom.XY(x2, y2))
				return p.keepHit(space.Cast(c, ray, length, f))
			})),
		def("shoal.space.refresh()", bind.Ticking, "Lets the space see what has been spawned or moved in this tick.", in0out0(func() {
			p.VM.Charge(200 + p.world.Len())
			space.Refresh()
		})),
		def("Entity:contacts()", bind.Always, "Returns its contacts of the last tick. It is a in each.",
			in1out1(func(e ecs.Entity) []ownContact {
				touching = contacts.AppendOf(touching[:0], e)
				own = own[:0]
				for _, c := range touching {
					own = append(own, ownContact{c, c.B})
				}
				return own
			})),
		def("Entity:touches(other)", bind.Always, "Reports whether it had a contact with another in the last tick.", in2out1(func(e, other ecs.Entity) bool {
			_, ok := contacts.Find(e, other)
			return ok
		})),
	}
}

// ownContact is a contact as one of its entities sees it.
type ownContact struct {
	collision.Contact
	Other ecs.Entity
}

// keepHit is found without an allocation. Its result lasts until the next call.
func (p *program) keepHit(hit collision.Hit, ok bool) *collision.Hit {
	if !ok {
		return nil
	}
	p.hit = hit
	return &p.hit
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
func (p *program) readLayers(v vm.Value, dst *collision.Layers) error {
	if v.IsNumber() {
		return bind.Read(p.Codec, v, (*uint32)(dst))
	}
	*dst = 0
	if v.IsString() {
		return p.addLayers(p.Text(v), dst)
	}
	if err := bind.Read(p.Codec, v, (*bind.Borrowed[string])(&p.texts)); err != nil {
		return err
	}
	for _, names := range p.texts {
		if err := p.addLayers(names, dst); err != nil {
			return err
		}
	}
	return nil
}

func (p *program) addLayers(names string, dst *collision.Layers) error {
	if i := slices.Index(p.layers, names); i >= 0 { // the usual case, which needs no splitting
		*dst |= 1 << i
		return nil
	}
	for name := range strings.FieldsSeq(names) {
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
func (p *program) readPolygon(v vm.Value, dst *collision.Polygon) error {
	if p.Len(v) > 0 {
		dst.Count = p.Len(v)
		return bind.Read(p.Codec, v, &dst.Corners)
	}
	before := dst.Count
	if err := bind.ReadFields(p.Codec, v, dst); err != nil {
		return err
	}
	if corners := p.Field(v, "corners"); corners.IsTable() && p.Field(v, "count") == vm.Nil {
		dst.Count = p.Len(corners)
		// A list that was read from a polygon has all eight, the unused as (0, 0).
		padded := dst.Count == len(dst.Corners)
		for padded && dst.Count > before && dst.Corners[dst.Count-1] == (geom.Vec2{}) {
			dst.Count--
		}
	}
	return nil
}

func (p *program) showLayers(layers collision.Layers) vm.Value {
	if layers == collision.All {
		return p.VM.String("all")
	}
	if uint64(layers)>>len(p.layers) != 0 {
		return vm.Number(float64(layers))
	}
	if bits.OnesCount32(uint32(layers)) == 1 {
		return p.VM.String(p.layers[bits.TrailingZeros32(uint32(layers))])
	}
	names := make([]byte, 0, 128)
	for i, name := range p.layers {
		if layers&(1<<i) != 0 {
			names = append(append(names, ' '), name...)
		}
	}
	return p.VM.Bytes(names[min(1, len(names)):])
}
