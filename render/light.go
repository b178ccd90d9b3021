package render

import (
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// Light shines from an entity's motion.Position, all round or in a cone. Solid tiles and each
// [Occluder] cast shadows in it. Lights add to each other and to the [Ambient] light, up to
// twice the brightness of a picture's own colours.
type Light struct {
	Color draw.Color `default:"0xffffffff"`
	// Intensity multiplies Color, and counts up to 2. At 1, what is near the light has its own colours.
	Intensity float32 `default:"1"`
	// Radius is the distance at which the light has faded to nothing.
	Radius float32 `default:"128"`
	// Offset moves the light, and turns with the entity.
	Offset geom.Vec2

	// Cone is the width of the beam, in radians. By default the light shines all round.
	Cone float32 `default:"6.2831855"`
	// Angle is the direction of the beam and of Image, on top of any motion.Rotation. Zero is to the right.
	Angle float32
	// Feather is the share of the beam that fades towards its sides.
	Feather float32 `default:"0.5"`

	// Softness is the size of the lamp, which blurs its shadows. With zero they are hard.
	Softness float32
	// Depth is how far the light sinks into solid tiles and dark occluders, so that their faces show.
	Depth float32 `default:"8"`
	// Height is how far the light is above the world, for a [NormalMap]. A low light shows more relief.
	Height float32 `default:"48"`
	// Haze is the share of the light that shows in the air, over every layer, as it does in mist.
	Haze float32
	// Flicker is the share of its intensity that comes and goes, as a flame's does.
	Flicker float32
	// Image is stretched over the light's circle, in place of its even fading. Its border should be black.
	Image asset.ID

	// NoShadows lets it shine through everything.
	NoShadows bool
	Hidden    bool

	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Light) StableName() string { return "render.Light" }

// Ambient is the light that is everywhere. Beside a [Camera] it is that camera's alone, and on
// any other entity it serves the rest; of several, that of the lowest entity index counts.
// With none, the ambient light is white.
type Ambient struct {
	// Color multiplies what no [Light] reaches. Black is total darkness.
	Color draw.Color `default:"0xffffffff"`
	// Glow lists the layers that keep their own colours whatever the light, such as a sky or flames.
	Glow []int16
	// Detail is the resolution of the lighting, as a share of the picture's. Less is quicker, and blurs shadows.
	Detail float32 `default:"1"`

	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Ambient) StableName() string { return "render.Ambient" }

// Occluder gives an entity a shape that casts shadows, which moves, turns and grows with it.
// With no Corners, Radius or Size, the shape is the box of its [Sprite]. A light inside the
// shape shines out freely.
type Occluder struct {
	// Corners make a polygon, which may be concave, or if there are two a segment.
	Corners []geom.Vec2
	// Radius makes a circle.
	Radius float32
	// Size makes a box.
	Size geom.Vec2
	// Offset is from the entity's position to the centre of the shape.
	Offset geom.Vec2
	// Dark puts the shape itself in shadow, as a solid tile is. Otherwise its shadow starts behind it.
	Dark   bool
	Hidden bool
}

// StableName keeps the name clear of a game's own.
func (Occluder) StableName() string { return "render.Occluder" }

// NormalMap gives an image relief under lights, wherever that image is drawn: on any sprite,
// as a tile, or by a painter. It holds for as long as its entity lives.
type NormalMap struct {
	// Normals is an image of the same size and layout, whose red points right and whose green points up.
	Normals asset.ID
	// Image is the picture that they belong to. With none it is that of the entity's [Sprite].
	Image asset.ID
	// GreenDown is for a map whose green points down.
	GreenDown bool
}

// StableName keeps the name clear of a game's own.
func (NormalMap) StableName() string { return "render.NormalMap" }
