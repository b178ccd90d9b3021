//go:build !js

package bundle

import (
	"errors"
	"io/fs"
	"os"
)

// Own opens the bundle of the running program. The error is [ErrNone] unless the
// program was shipped with one.
func Own() (*Bundle, error) {
	name, err := os.Executable()
	if err != nil {
		return nil, ErrNone
	}
	b, err := Open(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil, ErrNone
	}
	return b, err
}
