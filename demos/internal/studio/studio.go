// Package studio is what the demos' generators of art and sound share.
//
//   - Paint with [Ink] on a [Canvas], by [Shape] or by [Shade], with a [Field] for noise.
//   - Make a [Sound] of [Tone] after tone.
//   - Hand the files to [Main].
package studio

import (
	"fmt"
	"os"
	"path/filepath"
)

// Main is a generator's main function. It writes files, by their slash-separated
// names, to the folder that the command line names.
func Main(files func() map[string][]byte) {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: art FOLDER")
		os.Exit(2)
	}
	if err := write(os.Args[1], files()); err != nil {
		fmt.Fprintln(os.Stderr, "art:", err)
		os.Exit(1)
	}
}

func write(dir string, files map[string][]byte) error {
	for name, data := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
