package tilemap

import (
	"image"

	"github.com/shoal/shoal/ecs"
)

type terrain struct{}

func (t *terrain) touch(image.Point) {}

type terrainKeeper struct{}

func newTerrainKeeper(ecs.Scope) *terrainKeeper { return nil }
func (*terrainKeeper) update(ecs.Entity)        {}
