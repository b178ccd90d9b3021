// Package spatial finds things by where they are. It needs no world and no
// window, and gives the same answers on every CPU.
//
// Choose by the job:
//
//   - every overlapping pair of a crowd of boxes, once a tick: [Broadphase]
//   - the points near a place, in a crowd that all moves: [Grid]
//   - separation, alignment and cohesion for a whole crowd: [Flock]
//   - 2D items that come, go and move one by one: [Quadtree]
//   - 2D boxes and segments that mostly stand still, rays and swept boxes: [BVH]
//   - 3D boxes that come, go and move: [Octree]
//   - 3D boxes that mostly stand still: [BVH3]
//   - 3D triangles: [Mesh]
//   - many placed copies of a few meshes: [Instances]
//
// The 2D trees answer the queries of [Index], and the 3D trees those of
// [Index3]. Queries append to the caller's slice, allocate nothing once it is
// large enough, and may run on several goroutines at once while no goroutine
// changes the index.
package spatial
