// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// draftPrefix begins the name of a file that is being written.
const draftPrefix = ".unfinished-"

// Write is [os.WriteFile], except that the data reaches the disk under another name and
// only then takes the old file's place. So a crash or a full disk leaves the old one,
// and a running program can be replaced. It makes the folder if need be. A link is
// followed, and what is not a plain file, such as /dev/stdout, is written in place.
func Write(path string, data []byte, mode fs.FileMode) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, mode)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	removeAbandonedDrafts(dir)

	draft := filepath.Join(dir, draftPrefix+rand.Text())
	err := writeAndSync(draft, data, mode)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // failing that, a later write will
		return &fs.PathError{Op: "write", Path: path, Err: cmp.Or(errors.Unwrap(err), err)}
	}
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync() // makes the new name last, on the systems that can
		_ = folder.Close()
	}
	return nil
}

func writeAndSync(path string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Sync(), file.Close())
}

// removeAbandonedDrafts removes what killed processes left, once nobody can be writing it.
func removeAbandonedDrafts(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), draftPrefix) {
			continue
		}
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
