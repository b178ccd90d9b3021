// Package tilemap puts Tiled maps and LDtk levels in a world: it draws them, makes their
// colliders, and turns their objects into entities. Package tiled reads Tiled's files.
//
//   - To play on a map: [Plugin], then [Spawn]. [SpawnOptions] say what each class of
//     object becomes.
//   - To lay maps side by side, as a Tiled world or an LDtk project does: [SpawnWorld], [Layouts].
//   - To make a map in play: [Make] and [Grid]. To auto-tile: [Terrain] and [Level.Paint].
//   - To follow edits: [Level.Changes]; in another world, [Feed] and [Follower].
//   - To read and change tiles in a system: [LevelsOf], [ReadLevels] and [Level].
//   - To use a map without a world: [Read], [Map.Draw], [Map.Picture], [Map.Solid].
//
// Five custom properties, set in the editor, have a meaning here. The bools
// "solid" and "oneway" make a tile, an object or a whole layer collide; a tile
// with collision shapes does so unless "solid" is false. The int "layer" gives a
// layer its place among sprites, and the bool "ysort" sorts its tiles with them.
// The bool "smooth" on a map filters its tiles when they are scaled.
package tilemap
