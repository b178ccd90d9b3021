// Package turn holds what the sprite programs share: their scene, and how they
// take turns. A program reads a byte, draws one frame, and prints a line: the
// nanoseconds that the frame cost its CPU, the sprites drawn and the draw calls.
package turn

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"time"

	"github.com/shoal/shoal/geom"
)

// The scene.
const (
	Sprites = 100_000
	Images  = 50
	Side    = 4 // of an image; small, to spare a GPU that is emulated
	Width   = 1280
	Height  = 720
)

// Mover is one sprite. It is slow, and starts so far inside the window that it
// stays visible for the whole run.
type Mover struct {
	Pos, Vel geom.Vec2 // Vel is in pixels a second
	Image    int
}

// Movers returns the scene, in which neighbours seldom share an image.
func Movers() []Mover {
	rand := geom.NewRand(1)
	inside := geom.Rect{Max: geom.Vec2{X: Width, Y: Height}}.Grow(-60)
	movers := make([]Mover, Sprites)
	for i := range movers {
		movers[i] = Mover{rand.In(inside), rand.In(geom.Rect{}.Grow(6)), rand.IntN(Images)}
	}
	return movers
}

// Image returns one of the images.
func Image(index int) image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, Side, Side))
	for i := range Side * Side {
		img.SetNRGBA(i%Side, i/Side, color.NRGBA{R: uint8(5 * index), G: uint8(16 * i), B: 200, A: 255})
	}
	return img
}

// Next reports the frame that has just been shown, and waits for the next turn.
// It returns false when there is none.
func Next(took time.Duration, sprites, calls int) bool {
	fmt.Println(took.Nanoseconds(), sprites, calls)
	_, err := os.Stdin.Read(make([]byte, 1))
	return err == nil
}
