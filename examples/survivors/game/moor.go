package game

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

const moorSide = 5000

type stone struct {
	At     motion.Position
	Sprite render.Sprite
	Shape  collision.Collider
}

// raiseStones scatters what hero and horde must walk round, and walls the moor in with pines.
func raiseStones(w *ecs.World) {
	stones := ecs.BundleOf[stone](w)
	rand := ecs.RandOf(w)
	raise := func(picture string, at geom.Vec2, foot float32) {
		stones.Spawn(stone{
			At:     motion.Position(at),
			Sprite: render.Sprite{Image: asset.IDOf(picture), Origin: geom.XY(0, foot), Layer: actorLevel, YSort: true, Filter: draw.Smooth},
			Shape:  collision.Circle(20).On(stoneLayer, collision.All),
		})
	}
	walls := ruins()
	for range 220 {
		at := rand.In(geom.RectAround(geom.Vec2{}, geom.XY(moorSide, moorSide)))
		switch {
		case at.Len() < 150 || nearAny(walls, at, 80):
		case rand.IntN(2) == 0:
			raise("stone", at, 16)
		default:
			raise("pine", at, 44)
		}
	}
	for along := float32(-moorSide / 2); along < moorSide/2; along += 125 {
		const edge = moorSide/2 + 30
		for _, at := range [...]geom.Vec2{geom.XY(along, -edge), geom.XY(edge, along), geom.XY(-along, edge), geom.XY(-edge, -along)} {
			raise("pine", at, 44)
		}
	}
}

type extra struct {
	At        motion.Position
	Sprite    render.Sprite
	Animation render.Animation
}

// enterTitle poses the hero in a ring of monsters.
func enterTitle(w *ecs.World) error {
	extras := ecs.BundleOf[extra](w)
	rand := ecs.RandOf(w)
	pose := func(sheet string, at geom.Vec2) {
		extras.Spawn(extra{
			motion.Position(at), render.Sprite{Layer: actorLevel, YSort: true, Filter: draw.Smooth, FlipX: at.X > 0},
			render.Animation{Sheet: asset.IDOf(sheet), Time: rand.Float64()},
		})
	}
	pose("hero", geom.Vec2{})
	for range 1500 {
		sheet := randomBreed(rand, 60).sheet
		dir := rand.Direction()
		distance := geom.Lerp(130, 520, geom.Sqrt(rand.Float32()))
		pose(sheet, dir.Scale(distance).Mul(geom.XY(1.3, 0.8)))
	}
	ecs.BundleOf[viewer](w).Spawn(viewer{render.Camera{Zoom: 1.4}})
	playMusic(w)
	return nil
}

// drawMoor lays the turf under everything, and the night over all but what glows.
func drawMoor(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	images := render.Images(ecs.ResourceOf[asset.Store](s))
	turf, err := images.Get(asset.IDOf("turf"))
	s.Fail(err)
	dusk, err := images.Get(asset.IDOf("dusk"))
	s.Fail(err)
	ground := func(l *draw.List, v *render.View) {
		side := turf.Size().X
		for row := geom.Floor(v.Bounds.Min.Y / side); row*side < v.Bounds.Max.Y; row++ {
			for column := geom.Floor(v.Bounds.Min.X / side); column*side < v.Bounds.Max.X; column++ {
				l.Image(turf, geom.XY(column, row).Scale(side))
			}
		}
	}
	shade := func(l *draw.List, v *render.View) {
		q := draw.QuadOf(dusk, dusk.Bounds(), v.Bounds)
		q.Blend = draw.Multiply
		q.Filter = draw.Smooth
		l.Quad(q)
	}
	return func() {
		canvas.World(groundLevel, ground)
		canvas.World(glowLevel, shade)
	}
}

// playMusic starts the music, which ends with its scene.
func playMusic(w *ecs.World) {
	type band struct{ Music audio.Loop }
	ecs.BundleOf[band](w).Spawn(band{audio.Loop{Sound: asset.IDOf("music"), Bus: audio.Music, Volume: 0.5, Fade: 0.5}})
}
