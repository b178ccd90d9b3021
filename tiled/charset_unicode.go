//go:build unicodexml

package tiled

import (
	"errors"
	"io"
)

// decodeCharset has none of the tables, which are 600 kB. "shoal build" sets the tag for a
// Lua game none of whose files declares an encoding other than Unicode's.
func decodeCharset(string, io.Reader) (io.Reader, error) {
	return nil, errors.New("this build reads only UTF-8 and UTF-16")
}
