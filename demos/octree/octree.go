// Package octree is a demo of the 3D indexes of package spatial. A galaxy of
// boxes flies through a loose octree, and is culled to the view of a turning
// camera. Copies of four meshes tumble among them in a two-level BVH, through
// which the pointer picks a triangle. All of it is drawn with the 2D draw list.
//
// The arrows turn the camera, Q, E and the wheel zoom, and N shows the nodes.
package octree

import (
	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// DefaultCount is the number of boxes for which the picture is tuned.
const DefaultCount = 50_000

// Game returns the demo, with options.Count boxes.
func Game(options demos.Options) shoal.Game {
	return shoal.Game{
		Title: "Shoal: octree", Width: 1280, Height: 720,
		Setup: func(a *app.App) error { return setup(a, options.Count) },
	}
}

func setup(a *app.App, count int) error {
	ecs.Provide(a.World(), newIndexes())
	*ecs.ResourceOf[viewer](a.World()) = newViewer()
	display := ecs.ResourceOf[render.Display](a.World())
	display.Background = 0x04040eff
	display.Fit = render.Expand
	a.Add(app.Startup, "octree.populate", populate(count))
	a.Add(app.Tick, "octree.steer", steer)
	a.Add(app.Tick, "octree.fly", fly)
	a.Add(app.PostTick, "octree.reindex", reindex)
	a.Add(app.Draw, "octree.show", show)
	return a.Use(
		input.Button("nodes", "N Space PadSouth SecondTouch"),
		input.Axis("zoom", "E/Q RightTrigger/LeftTrigger"),
		input.Axis("wheel", "Wheel"),
	)
}
