package render

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/noise"
)

// lighting draws the world under its lights. For each view it adds them up on a light map, a
// scratch target that starts at the ambient colour. The layers that do not glow are then
// multiplied by that. The map holds half of the light, and the product is doubled, so that a
// light can make a picture brighter than it is.
type lighting struct {
	canvas    *Canvas
	clock     *app.Clock
	lights    *ecs.Nodes[lightNode]
	ambients  *ecs.Nodes[ambientNode]
	occluders *ecs.Nodes[occluderNode]

	// Of the view being drawn.
	lamps   []lamp
	shadows Shadows
	glow    []int16 // sorted

	painter lightPainter
	relief  relief
	points  []geom.Vec2
}

type lightNode struct {
	Entity ecs.Entity
	Light  *Light `ecs:"read"`
}

type ambientNode struct {
	Entity  ecs.Entity
	Ambient *Ambient `ecs:"read"`
	Camera  *Camera  `ecs:"read,optional"`
}

// lamp is a light as one frame shows it.
type lamp struct {
	*Light
	at       geom.Vec2
	heading  geom.Vec2
	strength float32    // its intensity at this moment
	tint     draw.Color // what it adds to the light map
	image    *draw.Image
}

func (p *lamp) bounds() geom.Rect { return geom.Rect{Min: p.at, Max: p.at}.Grow(p.Radius) }

func newLighting(s *app.Setup, c *Canvas) *lighting {
	return &lighting{
		canvas:    c,
		clock:     ecs.ReadResource[app.Clock](s),
		lights:    ecs.NodesOf[lightNode](s, ecs.With[motion.Position]()),
		ambients:  ecs.NodesOf[ambientNode](s),
		occluders: ecs.NodesOf[occluderNode](s, ecs.With[motion.Position]()),
		relief:    relief{maps: ecs.NodesOf[normalMapNode](s)},
	}
}

// draw draws the layers of a view. If covers is set, another view lies under it, which has
// had its light.
func (lg *lighting) draw(l *draw.List, v *View, covers bool) {
	c := lg.canvas
	ambient := lg.ambientOf(v)
	lg.findLamps(v)
	if len(lg.lamps) == 0 && ambient.Color == draw.White {
		c.drawMasked(l, v, c.world, allLayers())
		return
	}
	lg.glow = append(lg.glow[:0], ambient.Glow...)
	slices.Sort(lg.glow)
	lg.glow = slices.Compact(lg.glow)
	light := lg.lightMap(l, v, ambient)

	// Draw the layers between those that glow. They are lit where they lie until something
	// is under them that must not be.
	lit := allLayers()
	for _, layer := range lg.glow {
		glowing := oneLayer(layer)
		covers = lg.drawLit(l, v, layerRange{lit.from, glowing.from}, light, covers) || c.hasLayers(v, glowing)
		c.drawMasked(l, v, c.world, glowing)
		lit.from = glowing.to
	}
	lg.drawLit(l, v, lit, light, covers)
	l.Recycle(light.Image)
	lg.drawHaze(l, ambient.Detail)
}

// drawHaze draws the light that shows in the air. It uses the lamps up.
func (lg *lighting) drawHaze(l *draw.List, detail float32) {
	lg.lamps = slices.DeleteFunc(lg.lamps, func(p lamp) bool { return !(p.Haze > 0) })
	if len(lg.lamps) == 0 {
		return
	}
	for i := range lg.lamps {
		p := &lg.lamps[i]
		p.tint = dimmed(p.Color, p.strength*p.Haze)
	}
	l.Push()
	haze := l.Offscreen(detail)
	lg.painter.paint(l, lg.lamps, &lg.shadows.walls)
	l.Pop()
	l.Push()
	l.Material(lg.canvas.materials.builtInMaterial(builtInKey{name: "haze"}))
	l.Quad(haze)
	l.Pop()
	l.Recycle(haze.Image)
}

// drawLit draws some layers under a light map, apart from what is there if it covers anything.
// It reports whether what comes next does.
func (lg *lighting) drawLit(l *draw.List, v *View, layers layerRange, light draw.Quad, covers bool) bool {
	c := lg.canvas
	if !c.hasLayers(v, layers) && (covers || layers.to != allLayers().to) {
		return covers
	}
	var picture draw.Quad
	l.Push()
	if covers {
		picture = l.Offscreen(1)
	}
	c.drawMasked(l, v, c.world, layers)
	l.Quad(light)
	if light.Image != nil {
		l.Quad(lg.painter.doubling(light))
	}
	l.Pop()
	if covers {
		l.Quad(picture)
		l.Recycle(picture.Image)
	}
	return true
}

// ambientOf returns the ambient light of a view.
func (lg *lighting) ambientOf(v *View) Ambient {
	var found ambientNode
	for n := range lg.ambients.All() {
		if n.Entity == v.Camera {
			found = n
			break
		}
		if n.Camera == nil && (found.Ambient == nil || n.Entity.Index() < found.Entity.Index()) {
			found = n
		}
	}
	a := Ambient{Detail: 1}
	if found.Ambient != nil {
		a = withDefaults(found.Ambient, found.Ambient.filled)
	}
	a.Color = cmp.Or(a.Color, draw.White) | draw.Black // made opaque
	a.Detail = geom.Clamp(positiveOr(a.Detail, 0), 1.0/16, 1)
	return a
}

// minCone is the narrowest beam that is drawn, in radians: a tenth of a pixel at a distance of 1,000.
// In a far narrower one, rounding can swap its sides, and it would shine all round.
const minCone = 1e-4

// findLamps lists the lights that reach a view.
func (lg *lighting) findLamps(v *View) {
	c := lg.canvas
	clear(lg.lamps)
	lg.lamps = lg.lamps[:0]
	for n := range lg.lights.All() {
		light := n.Light
		if !light.filled { // a literal that was assigned through a pointer
			light = new(ecs.WithDefaults(*light))
		}
		if light.Hidden || !(light.Radius > 0 && light.Radius < maxLightRadius && light.Intensity > 0) {
			continue
		}
		if light.Cone < minCone {
			continue
		}
		place := c.place(n.Entity)
		p := lamp{Light: light, at: place.Point(light.Offset)}
		if !finite(p.at) || v.Bounds.DistSq(p.at) >= light.Radius*light.Radius {
			continue
		}
		p.heading = place.Vector(geom.Heading(light.Angle)).Unit()
		p.strength = light.Intensity * lg.flicker(n.Entity, light.Flicker)
		p.tint = dimmed(light.Color, p.strength/2)
		p.image = c.image(n.Entity, light.Image)
		lg.lamps = append(lg.lamps, p)
	}
}

// maxLightRadius keeps the squares of distances finite.
const maxLightRadius = 1e9

// dimmed returns a share of a colour, made opaque.
func dimmed(c draw.Color, share float32) draw.Color {
	c = cmp.Or(c, draw.White)
	_, _, _, alpha := c.Channels()
	return draw.Black.Lerp(c|draw.Black, share*float32(alpha)/255)
}

// flicker returns the share of a light that is left at this moment. It follows the ticks,
// so it is the same in a replay.
func (lg *lighting) flicker(e ecs.Entity, amount float32) float32 {
	if !(amount > 0) {
		return 1
	}
	const wobbles = 5 // a second
	seconds := (float64(lg.clock.Tick) - float64(lg.canvas.Behind())) * float64(lg.clock.Step)
	wobble := float32(noise.Field{Seed: uint64(e.Index())}.At1(seconds * wobbles))
	return 1 - float32(min(amount, 1)*(wobble+1)/2)
}

// lightMap paints the light of a view, and returns the quad that multiplies by it. That has
// no image if there is only the ambient light.
func (lg *lighting) lightMap(l *draw.List, v *View, ambient Ambient) draw.Quad {
	if len(lg.lamps) == 0 {
		return draw.Quad{
			Pos: v.Bounds.Min, Right: geom.XY(v.Bounds.Size().X, 0), Down: geom.XY(0, v.Bounds.Size().Y),
			Tint: ambient.Color, Blend: draw.Multiply,
		}
	}
	lg.findWalls()
	normals := lg.relief.paint(l, lg.canvas, v, ambient.Detail, lg.glow)

	l.Push()
	light := l.Offscreen(ambient.Detail)
	light.Blend = draw.Multiply
	l.Clear(dimmed(ambient.Color, 0.5))
	if normals != nil {
		relief := lg.canvas.materials.builtInMaterial(builtInKey{name: "relief"})
		relief.Images[0] = normals
		l.Material(relief)
	}
	lg.painter.paint(l, lg.lamps, &lg.shadows.walls)
	l.Pop()
	l.Recycle(normals)
	return light
}
