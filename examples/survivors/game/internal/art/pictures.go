// Package art makes the game's pictures and sounds, so that it needs no files.
package art

import (
	"errors"
	"image"
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// The colours that the HUD shares with the pictures.
const (
	Gold  draw.Color = 0xffc857ff
	Cream draw.Color = 0xfff4dcff
	Ink   draw.Color = 0x140f22ff
)

// BlastRadius is that of the pictures "bell" and "storm", without their glow.
const BlastRadius = 80

const (
	gaitFrames            = 6
	shadow     draw.Color = 0x0a081860
)

// pictureMaker paints a picture, and keeps it under a name.
type pictureMaker func(name string, width, height int, paint func(brush))

// Pictures puts every picture and animation in the store, under its name.
func Pictures(a *app.App) error {
	store := ecs.ResourceOf[asset.Store](a.World())
	still := func(name string, width, height int, paint func(brush)) {
		img := image.NewRGBA(image.Rect(0, 0, width, height))
		paint(brush{img, img.Rect})
		render.Images(store).Put(name, draw.ImageOf(img))
	}
	still("turf", 320, 320, paintTurf)
	still("dusk", 64, 64, paintDusk)
	still("stone", 56, 72, paintStone)
	still("wall", 50, 74, paintWall)
	still("pine", 88, 128, paintPine)
	paintLoot(still)
	paintMagic(still)

	// walker paints the frames of a gait, each with how far it has swung, from -1 to 1.
	walker := func(name string, side int, fps float32, paint func(b brush, swing float32)) error {
		img := image.NewRGBA(image.Rect(0, 0, side*gaitFrames, side))
		for i := range gaitFrames {
			paint(brush{img, image.Rect(i*side, 0, (i+1)*side, side)}, geom.Sin(2*math.Pi*float32(i)/gaitFrames))
		}
		frames := render.Images(store).Put(name+" frames", draw.ImageOf(img))
		_, err := render.AddGrid(store, name, render.Grid{Image: frames, Width: side, Height: side, FPS: fps})
		return err
	}
	return errors.Join(
		walker("hero", 64, 12, paintHero), walker("slime", 26, 9, paintSlime), walker("shroom", 28, 8, paintShroom),
		walker("bat", 32, 16, paintBat), walker("ghost", 32, 6, paintGhost), walker("ogre", 72, 7, paintOgre),
	)
}
