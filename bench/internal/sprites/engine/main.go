// Command engine draws the sprite scene with Shoal, on one worker. Every frame
// runs one tick, and is drawn between it and the one before.
package main

import (
	"flag"
	"log"
	"os"
	"runtime/pprof"
	"strconv"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/bench/internal/sprites/turn"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/window"
)

type mover struct {
	Pos    motion.Position
	Vel    motion.Velocity
	Sprite render.Sprite
}

func main() {
	sorted := flag.Bool("sorted", false, "rotate and y-sort the sprites, on four layers")
	effects := flag.Bool("effects", false, "give each sprite its own flash and dissolve")
	profile := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	flag.Parse()
	if *profile != "" {
		f, err := os.Create(*profile)
		check(err)
		check(pprof.StartCPUProfile(f))
		defer pprof.StopCPUProfile()
	}
	a := app.New(app.Config{Workers: 1, MaxCatchUp: 1})
	defer a.Close()
	check(a.Use(render.Plugin(render.Display{Width: turn.Width, Height: turn.Height})))
	spawn(a.World(), *sorted, *effects)
	check(takeTurns(a))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func spawn(w *ecs.World, sorted, effects bool) {
	images := render.Images(ecs.ResourceOf[asset.Store](w))
	var ids [turn.Images]asset.ID
	for i := range ids {
		ids[i] = images.Put(strconv.Itoa(i), draw.ImageOf(turn.Image(i)))
	}
	movers := ecs.BundleOf[mover](w)
	rotations := ecs.StoreOf[motion.Rotation](w)
	spriteEffects := ecs.StoreOf[render.SpriteEffects](w)
	rand := geom.NewRand(2)
	for _, m := range turn.Movers() {
		sprite := render.Sprite{Image: ids[m.Image], YSort: sorted}
		if sorted {
			sprite.Layer = int16(rand.IntN(4))
		}
		e := movers.Spawn(mover{motion.Position(m.Pos), motion.Velocity(m.Vel), sprite})
		if sorted {
			rotations.Set(e, motion.Rotation{Angle: rand.Range(-3.14, 3.14)})
		}
		if effects {
			spriteEffects.Set(e, render.SpriteEffects{Flash: rand.Range(0, 1), Dissolve: rand.Range(0, 1)})
		}
	}
}

// takeTurns times each frame from its first system until the window has painted.
func takeTurns(a *app.App) error {
	var start time.Time
	var took time.Duration
	clock := ecs.ResourceOf[app.FrameClock](a.World())
	a.Add(app.Poll, "turn", func(s *app.Setup) func() {
		canvas := render.CanvasOf(s)
		output := ecs.ReadResource[render.Output](s)
		return func() {
			clock.Delta = max(clock.Delta, 17*time.Millisecond) // so that a tick is due
			if !turn.Next(took+output.PaintTime, canvas.Sprites(), output.DrawCalls) {
				s.Quit()
			}
			start = time.Now()
		}
	})
	return window.Run(a, window.RunOptions{Done: func() bool {
		took = time.Since(start)
		if clock.Ticks != 1 && !a.Done() {
			log.Fatalf("a frame ran %d ticks", clock.Ticks)
		}
		return false
	}})
}
