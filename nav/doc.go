// Package nav finds paths over a grid of cells.
//
// Make a [Grid] with [NewGrid], as from a tile map's bounds and its SolidAt. Then
// ask a [Finder] for cells with [Finder.AppendPath], or for straight legs through
// the world with [Finder.AppendRoute].
//
// The rest is for moving many bodies in bounded time, as package behavior does:
//
//   - An [Index] knows where a body of one size fits, and which places are connected.
//   - [Finder.AppendStage] finds the next stretch of a long way.
//   - A [Field] leads any number of bodies to one goal.
//
// Ties are broken by fixed rules, so every result is the same on every machine.
package nav
