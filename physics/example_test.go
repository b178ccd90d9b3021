package physics_test

import (
	"fmt"
	"log"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics"
)

func Example() {
	a := app.New(app.Config{})
	defer a.Close()
	settings := physics.Defaults()
	settings.Gravity = geom.XY(0, 640)
	if err := a.Use(physics.With(settings)); err != nil {
		log.Fatal(err)
	}
	w := a.World()

	type crate struct {
		motion.Position
		collision.Collider
		physics.RigidBody
	}
	type hinge struct{ physics.Hinge }
	sign := ecs.BundleOf[crate](w).Spawn(crate{Collider: collision.Box(64, 32), RigidBody: physics.RigidBody{Damping: 2}})
	ecs.BundleOf[hinge](w).Spawn(hinge{physics.Hinge{A: sign, At: geom.XY(0, -100)}})
	physics.BodiesOf(w).Impulse(sign, geom.XY(300, 0))

	if err := a.Step(600); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ecs.ReaderOf[physics.RigidBody](w).Get(sign).Asleep)
	// Output: true
}
