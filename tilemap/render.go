package tilemap

import (
	"image"
	"math"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tiled"
)

type tileSpriteNode struct {
	Entity ecs.Entity
	Sprite *TileSprite `ecs:"read"`
}

// mapRenderer hands the canvas a painter for each layer, and the quads that are sorted.
type mapRenderer struct {
	setup     *app.Setup
	canvas    *render.Canvas
	levels    *Levels
	maps      *ecs.Nodes[instanceNode]
	clock     *app.Clock
	tree      *ecs.Tree
	instances *ecs.Reader[Instance]
	shaded    *ecs.Nodes[shadedLayerNode]
	// jobs are reused from frame to frame, so as not to allocate. jobs[:used] are this frame's.
	jobs    []*layerJob
	used    int
	painter painter
	sheets  *sheetWatcher
	// visible is the box around all views.
	visible geom.Rect
}

// layerJob is one layer to paint, or with no layer the map's background.
type layerJob struct {
	m        *Map
	instance *Instance
	layer    *layer
	shadedAs ecs.Entity
	paint    render.Painter
}

func drawMaps(s *app.Setup) func() {
	if !ecs.HasResource[render.Canvas](s) {
		return func() {}
	}
	r := &mapRenderer{setup: s, canvas: render.CanvasOf(s), levels: ReadLevels(s)}
	r.painter = painter{inWorld: true, fonts: render.NewFonts(nil)}
	r.sheets = newSheetWatcher(r.levels.assets)
	r.maps = ecs.NodesOf[instanceNode](s)
	tiles := ecs.NodesOf[tileSpriteNode](s, ecs.Without[render.Sprite]())
	r.clock = ecs.ReadResource[app.Clock](s)
	r.shaded = ecs.NodesOf[shadedLayerNode](s)
	r.tree = ecs.TreeOf(s)
	r.instances = ecs.ReaderOf[Instance](s)
	return func() {
		r.used = 0
		r.visible = r.canvas.MainView().Bounds
		for _, v := range r.canvas.Views() {
			r.visible = r.visible.Union(v.Bounds)
		}
		for n := range r.maps.All() {
			if !n.Instance.Hidden && n.Instance.source != 0 {
				r.instance(n.Entity, n.Instance)
			}
		}
		r.tiles(tiles)
		// Drop the references to maps, so that one that is gone can be freed.
		for _, job := range r.jobs[r.used:] {
			job.m = nil
			job.instance = nil
			job.layer = nil
		}
		r.painter.Map = nil
		r.painter.layer = nil
		r.painter.chunk = nil
	}
}

// instance queues the background and the visible layers of one map.
func (r *mapRenderer) instance(e ecs.Entity, in *Instance) {
	m, err := r.levels.mapOf(in)
	if err == nil {
		err = r.checkShadedLayers(e, m)
	}
	if err != nil {
		r.setup.Fail(err)
		return
	}
	if in.blueprint != "" || r.levels.maps.IsInMemory(in.source) {
		r.sheets.follow(m)
	}
	if m.Source.Background.A != 0 {
		r.canvas.World(math.MinInt16, r.job(m, in, nil, e))
	}
	for i := range m.layers {
		switch l := &m.layers[i]; {
		case !l.Visible:
		case l.ySort && l.Kind != tiled.ImageLayer:
			r.painter.shadedAs = r.shaderOf(e, l)
			r.paint(nil, r.visible, r.canvas.MainView().Center, m, in, l)
		default:
			r.canvas.World(l.renderLayer, r.job(m, in, l, r.shaderOf(e, l)))
		}
	}
}

// job returns a painter for a layer, which the canvas calls once for each view.
func (r *mapRenderer) job(m *Map, in *Instance, l *layer, shadedAs ecs.Entity) render.Painter {
	if r.used == len(r.jobs) {
		job := new(layerJob)
		job.paint = func(list *draw.List, v *render.View) {
			if job.layer == nil {
				list.Rect(job.backdrop(v), draw.Fill(colorOf(job.m.Source.Background)))
			} else {
				r.canvas.ShadeAs(list, job.shadedAs)
				r.paint(list, v.Bounds, v.Center, job.m, job.instance, job.layer)
			}
		}
		r.jobs = append(r.jobs, job)
	}
	job := r.jobs[r.used]
	job.m = m
	job.instance = in
	job.layer = l
	job.shadedAs = shadedAs
	r.used++
	return job.paint
}

// backdrop returns what the background colour covers. LDtk's levels lie side by side, each on its own.
func (job *layerJob) backdrop(v *render.View) geom.Rect {
	if job.m.Source.Size != (image.Point{}) {
		return job.m.Bounds().Move(job.instance.origin)
	}
	return v.Bounds
}

// paint draws a layer on a list, or with nil among the y-sorted sprites.
func (r *mapRenderer) paint(list *draw.List, visible geom.Rect, center geom.Vec2, m *Map, in *Instance, l *layer) {
	p := &r.painter
	p.Map = m
	p.edits = in.edits
	p.area = in.area(m)
	p.filter = in.Filter
	p.sorter = nil
	p.time = r.time(in)
	if list == nil {
		p.sorter = r.canvas
	}
	scroll := center.Sub(in.origin).Sub(m.Source.ParallaxOrigin)
	p.paint(list, visible, l, in.origin.Add(l.shift(scroll)))
}

// time returns how long the animations of a map have run, or with nil those of the world.
func (r *mapRenderer) time(in *Instance) time.Duration {
	ticks := r.clock.Tick
	if in != nil {
		ticks = in.ticks
	}
	return time.Duration(float64(ticks) * float64(r.clock.Step) * float64(time.Second))
}

// tiles queues the TileSprites that are in view.
func (r *mapRenderer) tiles(tiles *ecs.Nodes[tileSpriteNode]) {
	var m *Map
	var id asset.ID
	var holder *Instance
	for n := range tiles.All() {
		if n.Sprite.Hidden {
			continue
		}
		instance := r.instances.Get(r.tree.Parent(n.Entity))
		// Finding a map takes a lock, so keep it from one entity to the next.
		if m == nil || n.Sprite.Map != id || instance != holder {
			var err error
			m, err = r.spriteMap(n.Sprite.Map, instance)
			if err != nil {
				r.setup.Fail(err)
				return
			}
			id = n.Sprite.Map
			holder = instance
			m.upload.Do(m.makeImages)
		}
		q := m.spriteQuad(n.Sprite, r.time(instance))
		q = q.Transformed(r.canvas.Transform(n.Entity))
		if box := q.Bounds(); q.Image != nil && box.Overlaps(r.visible) {
			y := box.Max.Y
			if !n.Sprite.YSort {
				// Behind every y-sorted sprite: a float32 counts exactly from -2²⁴.
				y = float32(n.Entity.Index()) - 1<<24
			}
			r.canvas.SortedAs(n.Entity, n.Sprite.Layer, y, q)
		}
	}
}

// spriteMap returns the map of a TileSprite. One that has no file is held by the sprite's
// parent, which may be nil, or else by any instance of that name.
func (r *mapRenderer) spriteMap(id asset.ID, parent *Instance) (*Map, error) {
	if parent != nil && parent.source == id {
		return r.levels.mapOf(parent)
	}
	for n := range r.maps.All() {
		if n.Instance.source == id {
			return r.levels.mapOf(n.Instance)
		}
	}
	return r.levels.maps.Get(id)
}

// spriteQuad returns the picture of a TileSprite, about (0, 0). It has no image
// if there is nothing to show.
func (m *Map) spriteQuad(s *TileSprite, at time.Duration) draw.Quad {
	t := m.tile(s.GID)
	if t == nil {
		return draw.Quad{}
	}
	size := s.Size
	if size == (geom.Vec2{}) && (s.autoSize || !s.filled) {
		size = t.src.Size()
	}
	p := m.flip(t.fit(geom.Rect{Max: size}), s.GID)
	t = m.frameAt(t, at)
	if t == nil {
		return draw.Quad{}
	}
	q := draw.Quad{
		Image: t.image, Src: t.src,
		Pos: p.pos.Sub(p.center()), Right: p.right, Down: p.down,
		Tint: s.Tint, Blend: s.Blend, Filter: s.Filter,
	}
	if q.Tint == 0 {
		q.Tint = draw.White
	}
	return q
}
