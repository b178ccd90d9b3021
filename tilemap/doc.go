// Package tilemap draws Tiled maps, and puts them in a world.
package tilemap
