package render

import (
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// Sprite shows an image at an entity's motion.Position, turned by its
// motion.Rotation and stretched by its motion.Scale if it has them. One pixel of
// the image is one unit of the world.
//
// Layers are drawn from low to high. In a layer, sprites with YSort come last,
// from the top of the world down. Ties go by entity index, so an order never
// flickers.
type Sprite struct {
	// Image is an id in [Images]. With zero the sprite is a plain box of Src's size.
	Image asset.ID
	// Src is the part of the image to show, in pixels. Zero is all of it.
	Src geom.Rect
	// Origin is the point that lies on the entity's position, and about which the
	// sprite turns, grows and flips. It is measured from the centre of Src.
	Origin geom.Vec2
	// Tint multiplies the image. Zero is no tint; draw.White.Fade(x) fades.
	Tint   draw.Color `default:"0xffffffff"`
	Layer  int16
	Blend  draw.Blend
	Filter draw.Filter

	FlipX, FlipY bool
	// YSort draws the sprite in front of those whose position is higher up.
	YSort bool
	// Screen places the sprite in logical pixels of the screen, over the world.
	Screen bool
	// FaceVelocity turns the image's right side towards motion.Velocity, on top
	// of any motion.Rotation. An entity at rest faces right.
	FaceVelocity bool
	Hidden       bool

	filled bool `default:"filled"`
}
