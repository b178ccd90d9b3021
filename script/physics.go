package script

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/physics"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

func physicsBindings() []Binding {
	return []Binding{
		Component[physics.RigidBody](), Component[physics.Shape](), Component[physics.Surface](), Component[physics.Pusher](),
		Component[physics.Hinge](), Component[physics.Slider](), Component[physics.Distance](),
		Component[physics.Weld](), Component[physics.Wheel](), Component[physics.Drag](),
		Event[physics.Broke](),
	}
}

// physicsSettings are those that the running scripts found, and those that their top level left.
type physicsSettings struct{ base, scripted physics.Settings }

func (p *program) physicsAPI() []bind.Func {
	bodies := physics.BodiesOf(p.world)

	// The top level changes the settings that the game starts with, and a tick those of the world.
	base := physics.Declared(p.world)
	if base == p.physics.scripted { // a reload starts afresh
		base = p.physics.base
	}
	declared := base
	p.plugins = append(p.plugins, func(a *app.App) error {
		p.physics = physicsSettings{base, declared}
		return physics.With(declared)(a)
	})
	set := func(changes bind.LuaTable) error {
		settings := &declared
		if p.Mode != bind.Loading {
			settings = physics.SettingsOf(p.world)
		}
		wanted := *settings
		if err := bind.Read(p.Codec, changes.Value, &wanted); err != nil {
			return err
		}
		if p.Field(changes.Value, "gravity").IsNumber() { // as a walker's is, and not along both axes
			wanted.Gravity.X = 0
		}
		if err := wanted.Check(); err != nil {
			return err
		}
		*settings = wanted
		return nil
	}

	return []bind.Func{
		def("shoal.physics.set(settings: shoal.Settings)", bind.Loading|bind.Ticking,
			"Changes those settings of rigid bodies that it is given: gravity, meter, sub_steps and sleep.\n"+
				"A lone number for gravity pulls straight down.", set),
		def("shoal.physics.explode(x, y, radius, impulse, filter?)", bind.Ticking,
			"Gives each rigid body in reach an impulse away from a point, which fades to nothing at the radius.",
			in5out0(func(x, y, radius, impulse float32, f collision.Filter) {
				bodies.Explode(geom.XY(x, y), radius, impulse, f)
			})),
		def("Entity:impulse(x, y)", bind.Ticking, "Changes the velocity of its RigidBody at once, by an impulse over its mass.\n"+
			"It does nothing to any other entity: for one that walks, set its Velocity.",
			in3out0(func(e bind.Living, x, y float32) { bodies.Impulse(e.Entity, geom.XY(x, y)) })),
		def("Entity:impulse_at(x, y, at_x, at_y)", bind.Ticking, "Is Entity:impulse at a point in the world, which also spins it.",
			in5out0(func(e bind.Living, x, y, atX, atY float32) {
				bodies.ImpulseAt(e.Entity, geom.XY(x, y), geom.XY(atX, atY))
			})),
		def("Entity:force_at(x, y, at_x, at_y)", bind.Ticking, "Pushes its RigidBody at a point in the world for one tick. For its centre, set the body's force.",
			in5out0(func(e bind.Living, x, y, atX, atY float32) {
				bodies.ForceAt(e.Entity, geom.XY(x, y), geom.XY(atX, atY))
			})),
		def("Entity:mass()", bind.Always, "Returns the mass of its RigidBody, or 0, its moment of inertia, and the x and y of its centre of mass.",
			in1out4(func(e ecs.Entity) (mass, inertia, x, y float32) {
				mass, inertia, center := bodies.Mass(e)
				return mass, inertia, center.X, center.Y
			})),
	}
}

// hearsStayed reports whether the scripts have any use for that event.
func (h *host) hearsStayed() bool {
	return h.program != nil && (h.program.isHeard("Stayed") || h.program.isAwaited("Stayed"))
}

// readShape takes one part, a list of parts, or the fields of the component.
func (p *program) readShape(v vm.Value, dst *physics.Shape) error {
	switch {
	case !bind.IsTable(v) || p.Field(v, "parts") != vm.Nil:
		return bind.ReadFields(p.Codec, v, dst)
	case p.Len(v) > 0:
		dst.Parts = nil
		return bind.Read(p.Codec, v, &dst.Parts)
	}
	dst.Parts = make([]physics.Part, 1)
	return bind.Read(p.Codec, v, &dst.Parts[0])
}
