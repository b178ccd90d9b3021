// Package demos holds what the games in the folders below it share. They are built
// into the shoal command, and use only Shoal's public API.
package demos

// Options are the flags that only demos take.
type Options struct {
	// Count is the size of the crowd.
	Count int
	// Map is a Tiled map on disk to use in place of the demo's own, if not empty.
	Map string
}
