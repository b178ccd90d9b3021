package render

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
)

type drawnBatch struct {
	*particleBatch
	image *draw.Image
}

func drawParticles(s *app.Setup) func() {
	canvas := CanvasOf(s)
	particles := ParticlesOf(s)
	clock := ecs.ReadResource[app.Clock](s)
	images := Images(ecs.ReadResource[asset.Store](s))
	buckets := layerBuckets[drawnBatch]{paint: func(l *draw.List, batches []drawnBatch) {
		visible := l.Visible()
		for _, p := range batches {
			age := p.age(clock.Tick)
			if p.depth == particles.depth { // a frozen batch does not move between ticks either
				age -= canvas.Behind()
			}
			canvas.Shade(l, &p.Material)
			p.paint(l, p.image, float32(age*clock.Step), visible)
		}
	}}
	return func() {
		buckets.reset()
		for i := range particles.batches {
			p := drawnBatch{particleBatch: &particles.batches[i]}
			if p.Image != 0 {
				var err error
				p.image, err = images.Get(p.Image)
				if err != nil {
					s.Fail(err)
					continue
				}
			}
			if p.tick < clock.Tick {
				buckets.add(canvas, p.Layer, p.Screen, p)
			}
		}
	}
}
