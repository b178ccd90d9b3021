package asset

import (
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/tidy"
)

// ID stands for the name of an asset. It is the same in every process and on
// every system, so it can be saved, hashed and sent. Zero is no asset.
type ID uint64

// IDOf returns the id of a name, and zero for the empty name.
//
// A store finds the file behind any such id by itself. Prefer [Store.ID] where
// a store is at hand: if the file is missing, the error can then say its name.
func IDOf(name string) ID {
	if name == "" {
		return 0
	}
	// FNV-1a. Saved games hold its results, so it can never change.
	h := uint64(14695981039346656037)
	for _, b := range []byte(canonical(name)) {
		h = (h ^ uint64(b)) * 1099511628211
	}
	return ID(max(h, 1))
}

// IsAssetID marks the type, so that saves, the network and scripts know that a field of
// it refers to an asset. It does nothing.
func (ID) IsAssetID() {}

// String returns the id in hexadecimal. [Store.Name] gives its name.
func (id ID) String() string { return fmt.Sprintf("#%016x", uint64(id)) }

// Resolve returns the name of the file that the file called from refers to as
// ref: relative to the folder of from, unless ref is absolute. The result may
// begin with "..", which only a [Dir] can open.
func Resolve(from, ref string) string {
	ref = tidy.Name(ref)
	if isAbsolute(ref) {
		return ref
	}
	return tidy.Join(tidy.Dir(from), ref)
}

// isAbsolute reports whether a clean name starts at a root or a Windows drive.
func isAbsolute(name string) bool {
	return path.IsAbs(name) || len(name) > 2 && name[1:3] == ":/"
}

// canonical returns the one spelling that all spellings of a name share.
func canonical(name string) string {
	name = norm.NFC.String(tidy.Name(name))
	file, part := filekind.Split(name)
	ext := path.Ext(file)
	if lower := strings.ToLower(ext); lower != ext {
		return filekind.Join(file[:len(file)-len(ext)]+lower, part)
	}
	return name
}
