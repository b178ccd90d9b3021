// Command art paints the fish demo's pictures and lays out its map. It writes
// them to the folder named by its argument.
package main

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: art FOLDER")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "art:", err)
		os.Exit(1)
	}
}

func write(dir string) error {
	sea := newLagoon()
	pictures := map[string]*canvas{
		"fish.png": fishSheet(), "shark.png": shark(), "light.png": caustics(),
		"bed.png": sea.bed(), "sand.png": ripples(), "rocks.png": rockSheet(), "coral.png": coralSheet(), "weed.png": weedSheet(),
	}
	for name, picture := range pictures {
		var file bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, picture.image()); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), file.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "sea.tmx"), sea.tmx(), 0o644)
}
