package fish

import (
	"errors"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// The sheet of fish has a row for each kind, and a column for each frame of a
// beat of the tail. The row after those holds a bubble.
const (
	sheetFile               = "assets/fish.png"
	frameWidth, frameHeight = 48, 28
	frames, kinds           = 8, 6
)

type art struct {
	sheetID             asset.ID
	sheet, shark, light *draw.Image
}

func loadArt(store *asset.Store) (*art, error) {
	images := render.Images(store)
	sheet, sheetErr := images.Load(sheetFile)
	shark, sharkErr := images.Load("assets/shark.png")
	light, lightErr := images.Load("assets/light.png")
	return &art{store.ID(sheetFile), sheet, shark, light}, errors.Join(sheetErr, sharkErr, lightErr)
}

func frameOf(row, column int) geom.Rect {
	corner := geom.Vec2{X: float32(column * frameWidth), Y: float32(row * frameHeight)}
	return geom.RectAt(corner, geom.Vec2{X: frameWidth, Y: frameHeight})
}
