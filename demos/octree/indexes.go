package octree

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// indexes is a resource outside the simulation: a cache that each tick brings up
// to date, and that only drawing reads. An item is its own id, and its place in
// the slice beside its tree.
type indexes struct {
	octree *spatial.Octree[int32]
	cubes  []indexedCube

	meshes    [meshCount]*spatial.Mesh
	instances spatial.Instances[int32]
	models    []indexedModel
}

type indexedCube struct {
	body
	cube
}

type indexedModel struct {
	body
	model
}

const leafCapacity = 128

func newIndexes() *indexes {
	// The root lies off centre in y, so that the disc is not split down its middle.
	bounds := geom.BoxAround(geom.Vec3{Y: 13}, splat(2.1*radius))
	return &indexes{octree: spatial.NewOctree[int32](spatial.OctreeOptions{Bounds: bounds, Capacity: leafCapacity}), meshes: newMeshes()}
}

func reindex(s *app.Setup) func() {
	type cubes struct {
		Body []body `ecs:"read"`
		Cube []cube `ecs:"read"`
	}
	type models struct {
		Body  *body  `ecs:"read"`
		Model *model `ecs:"read"`
	}
	x := ecs.ResourceOf[indexes](s)
	allCubes := ecs.QueryOf[cubes](s)
	allModels := ecs.NodesOf[models](s)
	return func() {
		x.cubes = x.cubes[:0]
		x.models = x.models[:0]
		for c := range allCubes.Chunks() {
			for i := range c.Cube {
				x.putCube(indexedCube{c.Body[i], c.Cube[i]})
			}
		}
		for n := range allModels.All() {
			x.putModel(indexedModel{*n.Body, *n.Model})
		}
		x.trim()
		x.instances.Update()
	}
}

func (c *indexedCube) box() geom.Box { return geom.BoxAround(c.At, splat(c.Side)) }

func (x *indexes) putCube(c indexedCube) {
	if id := len(x.cubes); id < x.octree.Len() {
		x.octree.Move(id, c.box())
	} else {
		x.octree.Add(c.box(), int32(id))
	}
	x.cubes = append(x.cubes, c)
}

func (x *indexes) putModel(m indexedModel) {
	id := len(x.models)
	place := m.place(&m.body, 0)
	// Until it is overwritten, the slice still holds what had this id in the last tick.
	if id < x.instances.Len() && x.models[:id+1][id].Mesh == m.Mesh {
		x.instances.Move(id, place)
	} else {
		if id < x.instances.Len() {
			x.instances.Remove(id)
		}
		x.instances.Add(x.meshes[m.Mesh], place, int32(id))
	}
	x.models = append(x.models, m)
}

// trim drops the ids that despawned entities have left over.
func (x *indexes) trim() {
	for x.octree.Len() > len(x.cubes) {
		x.octree.Remove(x.octree.Len() - 1)
	}
	for x.instances.Len() > len(x.models) {
		x.instances.Remove(x.instances.Len() - 1)
	}
}
