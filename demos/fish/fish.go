// Package fish is a demo: a hundred thousand fish school in a lagoon, and flee a
// shark that the player steers.
//
// A tick moves the schools' pilots (school.go) and the shark (shark.go), has every
// fish look at its neighbours and steer (swim.go), and replaces those that were
// eaten (life.go). The engine then moves them all, and draws the map and the
// sprites; light.go, shark_draw.go and hud.go add the rest.
//
// The action "move" steers, "dash" hurries, "zoom" zooms, and "overview" shows
// the whole sea. Left alone, the shark hunts by itself.
package fish

//go:generate go run ./internal/art assets

import (
	"embed"
	"fmt"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/inspector"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/spatial"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

//go:embed assets
var files embed.FS

const (
	screenWidth, screenHeight = 1280, 720
	ownMap                    = "assets/sea.tmx"
)

// The layers over the map, from the bed up.
const (
	bedLayer = iota
	fishLayer
	sharkLayer
)

// Census is the resource that counts the fish.
type Census struct {
	// Fish are alive now, and Eaten have been so far.
	Fish, Eaten int
	// Neighbors is how many others a fish saw in the last tick, on average.
	Neighbors float32
}

// Game returns the demo, with o.Count fish. On a map of your own they avoid
// whatever [tilemap.Map.SolidAt] finds solid, and shrink until they all have room.
func Game(o demos.Options) shoal.Game {
	return shoal.Game{
		Title: "Shoal: fish", Width: screenWidth, Height: screenHeight, Files: files,
		Setup: func(a *app.App) error { return setUp(a, o) },
	}
}

// game is what the systems share. None of it changes in play.
type game struct {
	*waters
	art   *art
	count int
}

func setUp(a *app.App, o demos.Options) error {
	if o.Count < 0 {
		return fmt.Errorf("the count of fish is %d: it must be 0 or more", o.Count)
	}
	err := a.Use(
		tilemap.Plugin,
		inspector.Outlines("Neighbour grid", gridOutlines),
		input.Button("dash", "Space PadSouth SecondTouch"),
		input.Axis("zoom", "Q/E Minus/Equal LeftShoulder/RightShoulder Wheel"),
		input.Button("overview", "M PadNorth"),
	)
	if err != nil {
		return err
	}
	art, err := loadArt(ecs.ResourceOf[asset.Store](a.World()))
	if err != nil {
		return err
	}
	level, err := spawnMap(a.World(), o.Map)
	if err != nil {
		return err
	}
	ecs.ResourceOf[render.Display](a.World()).Background = 0x061f47ff
	ecs.Provide(a.World(), new(spatial.Flock)) // scratch memory, so no part of the world's state
	g := &game{newWaters(level, o.Count), art, o.Count}

	a.Add(app.Startup, "fish.stock", g.stock)
	a.Add(app.Startup, "fish.release", g.releaseShark)
	a.Add(app.Tick, "fish.pilots", g.movePilots)
	a.Add(app.Tick, "fish.shark", g.steerShark)
	a.Add(app.Tick, "fish.swim", g.swim)
	a.Add(app.Tick, "fish.tails", g.beatTails)
	a.Add(app.Tick, "fish.life", g.liveAndDie)
	a.Add(app.Tick, "fish.camera", g.aimCamera)
	a.Add(app.Draw, "fish.light", g.drawLight)
	a.Add(app.Draw, "fish.shadows", g.drawShadows)
	a.Add(app.Draw, "fish.body", g.drawShark)
	a.Add(app.Draw, "fish.hud", drawHUD)
	return nil
}

// spawnMap puts a map from disk in the world, or with no file the demo's own.
func spawnMap(w *ecs.World, file string) (tilemap.Level, error) {
	if file == "" {
		return tilemap.Spawn(w, ownMap, tilemap.SpawnOptions{})
	}
	m, err := tilemap.Read(asset.Dir("."), file)
	if err != nil {
		return tilemap.Level{}, err
	}
	if m.Source.Grid.Orientation != tiled.Orthogonal {
		return tilemap.Level{}, fmt.Errorf("%s: the fish need an orthogonal map, and this is not one", file)
	}
	if size := m.Bounds().Size(); size.X <= 0 || size.Y <= 0 {
		return tilemap.Level{}, fmt.Errorf("%s: the map has no cells for the fish to swim over", file)
	}
	const name = "chosen.tmx" // not the file's, so that the hash does not depend on its path
	tilemap.Maps(ecs.ResourceOf[asset.Store](w)).Declare(name, m)
	return tilemap.Spawn(w, name, tilemap.SpawnOptions{})
}

// waters is what is worked out from the map at the start.
type waters struct {
	bounds geom.Rect
	shore  *distanceField
	// scale is the size of the creatures. Their lengths and speeds are written for
	// a scale of 1, and multiplied by this to give pixels of the map.
	scale float32
}

const (
	// waterPerFish is the least area of sea that each fish is given.
	waterPerFish = 1100
	// minSpan is the narrowest sea in which the shark has room to turn.
	minSpan = 1600
)

func newWaters(level tilemap.Level, count int) *waters {
	w := &waters{bounds: level.Bounds(), shore: newDistanceField(level.Bounds(), level.Map.SolidAt)}
	size := w.bounds.Size()
	w.scale = min(1, min(size.X, size.Y)/minSpan, geom.Sqrt(w.shore.waterArea()/waterPerFish/float32(max(count, 1))))
	return w
}
