// Package bundle holds the files of a shipped game: a zip archive that is attached
// to its executable, or that a web page fetches beside it.
//
// The archive's comment is a fixed marker, which is therefore the last thing before the end of
// an executable, or before its code signature. What the builder tells the game is
// in hidden entries, which no file of a game can be.
//
// A game may be built with another release of Shoal than the one that packs it, so
// this layout must stay.
package bundle

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

const (
	marker         = "made by shoal build"
	titleEntry     = ".shoal/title"
	versionEntry   = ".shoal/version"
	licenseEntry   = ".shoal/licenses.txt"
	inspectorEntry = ".shoal/inspector"
)

// The entries of the built-in font's parts, for a program that does not link it.
const (
	SmallFont = ".shoal/font-small"
	LargeFont = ".shoal/font-large"
)

// ErrNone means that a file holds no game.
var ErrNone = errors.New("it holds no game")

// Bundle is a game's files.
type Bundle struct {
	*zip.Reader
	file *os.File // nil if they are in memory
}

// Title returns the title of a game that sets none.
func (b *Bundle) Title() string { return b.text(titleEntry) }

// Version returns the game's version, or "".
func (b *Bundle) Version() string { return b.text(versionEntry) }

// Licenses returns the notices of all that the game's program contains.
func (b *Bundle) Licenses() string { return b.text(licenseEntry) }

// Inspector reports whether the build asked for the inspector.
func (b *Bundle) Inspector() bool { return b.text(inspectorEntry) != "" }

func (b *Bundle) text(entry string) string { return string(b.Entry(entry)) }

// Entry returns a hidden entry. One that is missing is empty.
func (b *Bundle) Entry(name string) []byte {
	data, _ := fs.ReadFile(b, name)
	return data
}

// Close ends the use of the files.
func (b *Bundle) Close() {
	if b.file != nil {
		_ = b.file.Close() // it was only read
	}
}

// Open opens the bundle in an executable, or one that is a file by itself.
func Open(name string) (*Bundle, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	var b *Bundle
	if err == nil {
		b, err = read(file, info.Size())
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), file.Close())
	}
	b.file = file
	return b, nil
}

// Decode returns the bundle in the bytes of an executable, or in those from [Pack].
func Decode(data []byte) (*Bundle, error) { return read(bytes.NewReader(data), int64(len(data))) }

// read finds the marker, and opens the archive that ends with it.
func read(file io.ReaderAt, size int64) (*Bundle, error) {
	end := contentEnd(file, size)
	last := make([]byte, len(marker))
	if n, _ := file.ReadAt(last, end-int64(len(marker))); string(last[:n]) != marker {
		return nil, ErrNone
	}
	archive, err := zip.NewReader(file, end)
	if err != nil {
		return nil, fmt.Errorf("the game's files are damaged: %w", err)
	}
	return &Bundle{Reader: archive}, nil
}

// Contents says what [Pack] packs.
type Contents struct {
	Title, Licenses string
	Version         string
	Inspector       bool
	// SmallFont and LargeFont may be nil.
	SmallFont, LargeFont []byte
	Files                fs.FS
	Names                []string // of the files to take
}

// Pack returns a bundle's bytes, which depend on nothing but the contents.
func Pack(c Contents) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	epoch := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // the earliest time that zip holds
	add := func(name string, text []byte) error {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: epoch})
		if err == nil {
			_, err = w.Write(text)
		}
		return err
	}
	for _, name := range c.Names {
		text, err := fs.ReadFile(c.Files, name)
		if err == nil {
			err = add(name, text)
		}
		if err != nil {
			return nil, err
		}
	}
	if c.Version != "" {
		if err := add(versionEntry, []byte(c.Version)); err != nil {
			return nil, err
		}
	}
	if c.Inspector {
		if err := add(inspectorEntry, []byte("on")); err != nil {
			return nil, err
		}
	}
	if c.SmallFont != nil {
		if err := errors.Join(add(SmallFont, c.SmallFont), add(LargeFont, c.LargeFont)); err != nil {
			return nil, err
		}
	}
	err := errors.Join(add(titleEntry, []byte(c.Title)), add(licenseEntry, []byte(c.Licenses)), archive.SetComment(marker), archive.Close())
	return data.Bytes(), err
}
