package save

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	extension = ".save"
	// unfinished begins the name of a file that is being written.
	unfinished = ".unfinished-"
)

// Folder is a [Storage] that keeps each slot in the file SLOT.save of a folder,
// which it makes when needed.
type Folder string

func (f Folder) path(slot string) string { return filepath.Join(string(f), slot+extension) }

// Read implements [Storage].
func (f Folder) Read(slot string) ([]byte, error) { return os.ReadFile(f.path(slot)) }

// Write implements [Storage]. The data reaches the disk under another name, and
// only then takes the place of the old file.
func (f Folder) Write(slot string, data []byte) error {
	dir := cmp.Or(string(f), ".")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	sweep(dir)
	file, err := os.CreateTemp(dir, unfinished+"*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), f.path(slot))
	}
	if err != nil {
		_ = os.Remove(file.Name()) // failing that, a later sweep will
		return err
	}
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync() // makes the new name last, on the systems that can
		_ = folder.Close()
	}
	return nil
}

// sweep removes what killed processes left unfinished, once nobody can be writing it.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), unfinished) {
			continue
		}
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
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
