package render

import "github.com/shoal/shoal/draw"

// layerBuckets sorts a frame's items by layer, and has the canvas paint each
// layer's items over that layer's sprites.
type layerBuckets[T any] struct {
	paint   func(l *draw.List, items []T)
	under   bool // they lie under the sprites instead
	buckets map[bucketKey]*layerBucket[T]
}

type bucketKey struct {
	layer  int16
	screen bool
}

type layerBucket[T any] struct {
	items   []T
	painter Painter
}

func (o *layerBuckets[T]) reset() {
	for _, s := range o.buckets {
		clear(s.items)
		s.items = s.items[:0]
	}
}

func (o *layerBuckets[T]) add(c *Canvas, layer int16, screen bool, item T) {
	key := bucketKey{layer, screen}
	s := o.buckets[key]
	if s == nil {
		s = o.newBucket(key)
	}
	s.items = append(s.items, item)
	if len(s.items) > 1 {
		return
	}
	// The bucket's first item in this frame hands its painter to the canvas.
	if screen {
		c.screen = append(c.screen, layerPainter{layer, s.painter, !o.under})
	} else {
		c.world = append(c.world, layerPainter{layer, s.painter, !o.under})
	}
}

func (o *layerBuckets[T]) newBucket(key bucketKey) *layerBucket[T] {
	if o.buckets == nil {
		o.buckets = map[bucketKey]*layerBucket[T]{}
	}
	s := new(layerBucket[T])
	s.painter = func(l *draw.List, _ *View) { o.paint(l, s.items) }
	o.buckets[key] = s
	return s
}
