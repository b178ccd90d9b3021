package tilemap

import (
	"math"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tiled"
)

const drawSystem = "tilemap.draw"

// Plugin draws the maps of a world, and keeps their colliders in step with
// their tiles. It brings collision.Plugin. Use it after render.Plugin; without
// that, nothing is drawn. Using it again does nothing.
func Plugin(a *app.App) error {
	if a.Has(drawSystem) {
		return nil
	}
	ecs.Register[Instance](a.World())
	ecs.Register[TileSprite](a.World())
	if err := a.Use(collision.Plugin); err != nil {
		return err
	}
	// Once for what a load or the last tick's end has changed, and once for this tick's rules.
	a.Add(app.PreTick, "tilemap.refresh", bakeStale, app.If(anyStale), app.Before(collision.Index))
	a.Add(app.Physics, "tilemap.bake", bakeStale, app.If(anyStale), app.Before(collision.Move))
	a.Add(app.PostTick, "tilemap.animate", animate)
	a.Add(app.Draw, drawSystem, drawMaps)
	return nil
}

// animate counts each map's own ticks, so that its tiles stand still while it is frozen.
func animate(s *app.Setup) func() {
	instances := ecs.NodesOf[struct{ Instance *Instance }](s)
	return func() {
		for n := range instances.All() {
			n.Instance.ticks++
		}
	}
}

type shownTile struct {
	Entity ecs.Entity
	Sprite *TileSprite `ecs:"read"`
}

// drawer hands the canvas a painter for each layer, and the quads that are sorted.
type drawer struct {
	setup     *app.Setup
	canvas    *render.Canvas
	maps      *asset.Cache[*Map]
	clock     *app.Clock
	tree      *ecs.Tree
	instances *ecs.Reader[Instance]
	// jobs are kept from frame to frame, and the first used of them are this frame's.
	jobs    []*layerJob
	used    int
	painter painter
	// seen is the box around all views.
	seen geom.Rect
}

// layerJob is one layer to paint, or with no layer the map's background.
type layerJob struct {
	m        *Map
	instance *Instance
	layer    *layer
	paint    render.Painter
}

func drawMaps(s *app.Setup) func() {
	if !ecs.HasResource[render.Canvas](s) {
		return func() {}
	}
	d := &drawer{setup: s, canvas: render.CanvasOf(s), maps: Maps(storeOf(s))}
	d.painter = painter{inWorld: true, fonts: render.NewFonts(nil)}
	maps, tiles := ecs.NodesOf[instanceNode](s), ecs.NodesOf[shownTile](s, ecs.Without[render.Sprite]())
	d.clock, d.tree, d.instances = ecs.ReadResource[app.Clock](s), ecs.TreeOf(s), ecs.ReaderOf[Instance](s)
	return func() {
		d.used = 0
		d.seen = d.canvas.MainView().Bounds
		for _, v := range d.canvas.Views() {
			d.seen = d.seen.Union(v.Bounds)
		}
		for n := range maps.All() {
			if !n.Instance.Hidden {
				d.instance(n.Instance)
			}
		}
		d.tiles(tiles)
		for _, job := range d.jobs[d.used:] {
			job.m, job.instance, job.layer = nil, nil, nil
		}
		d.painter.Map, d.painter.layer, d.painter.chunk = nil, nil, nil // a map that is gone may be freed
	}
}

func (d *drawer) instance(in *Instance) {
	m, err := d.maps.Get(in.source)
	if err != nil {
		d.setup.Fail(err)
		return
	}
	if m.Source.Background.A != 0 {
		d.canvas.World(math.MinInt16, d.job(m, in, nil))
	}
	for i := range m.layers {
		switch l := &m.layers[i]; {
		case !l.Visible:
		case l.ySort && l.Kind != tiled.ImageLayer:
			d.paint(nil, d.seen, d.canvas.MainView().Center, m, in, l)
		default:
			d.canvas.World(l.renderLayer, d.job(m, in, l))
		}
	}
}

func (d *drawer) job(m *Map, in *Instance, l *layer) render.Painter {
	if d.used == len(d.jobs) {
		job := new(layerJob)
		job.paint = func(list *draw.List, v *render.View) {
			if job.layer == nil {
				list.Rect(v.Bounds, draw.Fill(colorOf(job.m.Source.Background)))
			} else {
				d.paint(list, v.Bounds, v.Center, job.m, job.instance, job.layer)
			}
		}
		d.jobs = append(d.jobs, job)
	}
	job := d.jobs[d.used]
	job.m, job.instance, job.layer = m, in, l
	d.used++
	return job.paint
}

// paint draws a layer on a list, or with nil among the y-sorted sprites.
func (d *drawer) paint(list *draw.List, seen geom.Rect, center geom.Vec2, m *Map, in *Instance, l *layer) {
	p := &d.painter
	p.Map, p.edits, p.area, p.filter, p.sorter = m, in.edits, in.area(m), in.Filter, nil
	p.time = d.time(in)
	if list == nil {
		p.sorter = d.canvas
	}
	p.paint(list, seen, l, in.origin.Add(l.shift(center.Sub(in.origin).Sub(m.Source.ParallaxOrigin))))
}

// time returns how long the animations of a map have run, or with nil those of the world.
func (d *drawer) time(in *Instance) time.Duration {
	ticks := d.clock.Tick
	if in != nil {
		ticks = in.ticks
	}
	return time.Duration(float64(ticks) * float64(d.clock.Step) * float64(time.Second))
}

func (d *drawer) tiles(tiles *ecs.Nodes[shownTile]) {
	var m *Map
	var id asset.ID
	for n := range tiles.All() {
		if n.Sprite.Hidden {
			continue
		}
		if m == nil || n.Sprite.Map != id {
			var err error
			if m, err = d.maps.Get(n.Sprite.Map); err != nil {
				d.setup.Fail(err)
				return
			}
			id = n.Sprite.Map
			m.upload.Do(m.makeImages)
		}
		q := m.spriteQuad(n.Sprite, d.time(d.instances.Get(d.tree.Parent(n.Entity)))).Transformed(d.canvas.Transform(n.Entity))
		if box := q.Bounds(); q.Image != nil && box.Overlaps(d.seen) {
			y := box.Max.Y
			if !n.Sprite.YSort {
				y = float32(n.Entity.Index()) - 1<<24
			}
			d.canvas.Sorted(n.Sprite.Layer, y, q)
		}
	}
}

// spriteQuad returns the picture of a TileSprite, about (0, 0). It has no image
// if there is nothing to show.
func (m *Map) spriteQuad(s *TileSprite, at time.Duration) draw.Quad {
	t := m.tile(s.GID)
	if t == nil {
		return draw.Quad{}
	}
	size := s.Size
	if size == (geom.Vec2{}) {
		size = t.src.Size()
	}
	p := m.flip(t.fit(geom.Rect{Max: size}), s.GID)
	if t = m.shown(t, at); t == nil {
		return draw.Quad{}
	}
	q := draw.Quad{Image: t.image, Src: t.src, Pos: p.pos.Sub(p.center()), Right: p.right, Down: p.down, Tint: s.Tint, Blend: s.Blend, Filter: s.Filter}
	if q.Tint == 0 {
		q.Tint = draw.White
	}
	return q
}
