package render

import (
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// imageCache is a worker's two-way set-associative cache of images, which spares it
// the store's lock. An id is already a hash, so its low bits pick the pair of slots.
// An empty slot has id zero, and so serves for a sprite with no image.
type imageCache [imageCacheSize]cachedImage

const imageCacheSize = 1024

type cachedImage struct {
	id    asset.ID
	image *draw.Image
	size  geom.Vec2
}

// find returns the slot that holds id, or else the one to load it into.
func (m *imageCache) find(id asset.ID) *cachedImage {
	first, second := &m[id%imageCacheSize], &m[id%imageCacheSize^1]
	if first.id == id || first.id == 0 && second.id != id {
		return first
	}
	return second
}

func (slot *cachedImage) load(images *asset.Cache[*draw.Image], id asset.ID) (err error) {
	*slot = cachedImage{id: id}
	if id == 0 {
		return nil
	}
	slot.image, err = images.Get(id)
	if err == nil {
		slot.size = slot.image.Size()
	}
	return err
}
