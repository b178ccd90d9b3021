package server

import (
	"crypto/rand"
	"strings"
)

// codeLetters leaves out what is easily mistaken: 0, 1, I, L and O.
const codeLetters = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"

// The lengths of codes. There are 28 million public ones, and 850,000 million private ones.
const (
	publicCodeLength  = 5
	privateCodeLength = 8
)

func newCode(private bool) string {
	length := publicCodeLength
	if private {
		length = privateCodeLength
	}
	var code []byte
	for len(code) < length {
		var random [1]byte
		_, _ = rand.Read(random[:]) // it never fails
		if i := int(random[0] % 32); i < len(codeLetters) {
			code = append(code, codeLetters[i])
		}
	}
	return string(code)
}

// asCode returns a name without the spaces and hyphens that people type into a code, if it
// then has the form of one. Any other name is returned as it is.
func asCode(name string) string {
	bare := strings.NewReplacer(" ", "", "-", "").Replace(name)
	if hasCodeForm(bare, publicCodeLength) || hasCodeForm(bare, privateCodeLength) {
		return bare
	}
	return name
}

func hasCodeForm(name string, length int) bool {
	return len(name) == length && strings.Trim(name, codeLetters) == ""
}
