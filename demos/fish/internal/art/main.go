// Command art paints the fish demo's pictures and lays out its map. It writes
// them to the folder named by its argument.
package main

import "github.com/shoal/shoal/demos/internal/studio"

func main() { studio.Main(files) }

func files() map[string][]byte {
	sea := newLagoon()
	return map[string][]byte{
		"fish.png": fishSheet().PNG(), "shark.png": shark().PNG(), "light.png": caustics().PNG(),
		"bed.png": sea.bed().PNG(), "sand.png": ripples().PNG(),
		"rocks.png": rockSheet().PNG(), "coral.png": coralSheet().PNG(), "weed.png": weedSheet().PNG(),
		"sea.tmx": sea.tmx(),
	}
}
