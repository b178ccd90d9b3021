package save

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/shoal/shoal/internal/atomicfile"
)

const extension = ".save"

// Folder is a [Storage] that keeps each slot in the file SLOT.save of a folder,
// which it makes when needed.
type Folder string

func (f Folder) path(slot string) string { return filepath.Join(string(f), slot+extension) }

// Read implements [Storage].
func (f Folder) Read(slot string) ([]byte, error) { return os.ReadFile(f.path(slot)) }

// Write implements [Storage]. The data reaches the disk under another name, and
// only then takes the place of the old file.
func (f Folder) Write(slot string, data []byte) error {
	return atomicfile.Write(f.path(slot), data, 0o600)
}

// Remove implements [Storage].
func (f Folder) Remove(slot string) error {
	if err := os.Remove(f.path(slot)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// List implements [Storage].
func (f Folder) List() (slots []string, err error) {
	entries, err := os.ReadDir(cmp.Or(string(f), "."))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, e := range entries {
		if slot, ok := strings.CutSuffix(e.Name(), extension); ok && !e.IsDir() {
			slots = append(slots, slot)
		}
	}
	return slots, err
}
