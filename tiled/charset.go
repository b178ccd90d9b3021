//go:build !unicodexml

package tiled

import (
	"io"

	"golang.org/x/text/encoding/htmlindex"
)

func decodeCharset(label string, input io.Reader) (io.Reader, error) {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, err
	}
	return encoding.NewDecoder().Reader(input), nil
}
