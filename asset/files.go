package asset

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/korean"

	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/tidy"
)

const maxFileSize = 1 << 30

// Dir is a folder on disk, as a file system that a [Store] can watch.
//
// Unlike [os.DirFS] it also opens absolute names and those that begin with
// "..", because editors write them into maps and sheets. So it does not confine
// a game to the folder; for that, use the file system of an [os.Root].
type Dir string

// Open opens a file by its exact name.
func (d Dir) Open(name string) (fs.File, error) {
	f, err := os.Open(d.path(name))
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (d Dir) path(name string) string {
	if isAbsolute(name) {
		return filepath.FromSlash(name)
	}
	return filepath.Join(string(d), filepath.FromSlash(name))
}

// OpenZip opens a zip archive on disk as a file system. The caller closes it.
// A name in it that is not UTF-8 is read as Korean Windows writes it.
func OpenZip(file string) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(file)
	if errors.Is(err, zip.ErrFormat) {
		return nil, Errorf(file, 0, "not a zip archive, or one that is cut short")
	}
	if err != nil {
		return nil, fileError(file, err)
	}
	for _, f := range archive.File {
		if !utf8.ValidString(f.Name) { // one such name would hide its whole folder
			// The decoder replaces what it cannot decode, and so never fails.
			f.Name, _ = korean.EUCKR.NewDecoder().String(f.Name)
		}
		f.Name = strings.ReplaceAll(f.Name, `\`, "/") // else folders list the wrong names
	}
	return archive, nil
}

// Open opens a file under any spelling of its name. Its error is an [*Error],
// which matches [fs.ErrNotExist] if the file is missing.
func Open(fsys fs.FS, name string) (fs.File, error) {
	name = tidy.Name(name)
	if f, err := fsys.Open(name); err == nil {
		return f, nil
	} else if errors.Is(err, fs.ErrPermission) {
		return nil, fileError(name, err)
	}
	stored, err := findSpelling(fsys, name)
	if err != nil {
		return nil, fileError(name, err)
	}
	f, err := fsys.Open(stored)
	if err != nil {
		return nil, fileError(name, err)
	}
	return f, nil
}

// findSpelling searches the folders along a name for the spelling that fsys has.
func findSpelling(fsys fs.FS, name string) (string, error) {
	dir, base := tidy.Dir(name), path.Base(name)
	if dir == name || base == ".." {
		return "", notFound{" (it lies outside the game's files)"}
	}
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		// The folder may be spelled differently too.
		dir, err = findSpelling(fsys, dir)
		if err != nil {
			return "", err
		}
		entries, _ = fs.ReadDir(fsys, dir) // a plain file has no entries
	}
	names := make([]string, len(entries))
	wanted := canonical(base)
	for i, entry := range entries {
		names[i] = entry.Name()
		if canonical(names[i]) == wanted {
			return tidy.Join(dir, names[i]), nil
		}
	}
	if nearest := suggest.Nearest(base, names); nearest != "" {
		return "", notFound{suggest.Hint(base, []string{nearest})}
	}
	return "", notFound{}
}

// fileError names the file by the game's name for it, and drops the system's path from the cause.
func fileError(name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &Error{File: name, Err: err}
}

// ReadFile reads a whole file of up to 1 GiB, which it finds as [Open] does. It is a [Loader].
func ReadFile(fsys fs.FS, name string) ([]byte, error) {
	f, err := Open(fsys, name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	name = tidy.Name(name)
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, fileError(name, err)
	case info.IsDir():
		return nil, Errorf(name, 0, "is a folder, not a file")
	case info.Size() < 0 || info.Size() > maxFileSize:
		return nil, Errorf(name, 0, "is larger than the limit of %d MiB", maxFileSize>>20)
	}
	var data bytes.Buffer
	data.Grow(int(info.Size()) + bytes.MinRead)
	if _, err := data.ReadFrom(io.LimitReader(f, maxFileSize)); err != nil {
		return nil, fileError(name, err)
	}
	return data.Bytes(), nil
}

// ReadText reads a text file as UTF-8 with no byte order mark, and with "\n" ending each
// line. UTF-16 that has a mark is converted. Lines keep their numbers. It is a [Loader].
func ReadText(fsys fs.FS, name string) ([]byte, error) {
	data, err := ReadFile(fsys, name)
	return tidy.Text(data), err
}
