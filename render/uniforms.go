package render

import (
	"go/token"
	"iter"
	"strconv"
	"strings"
)

// Uniforms are the values that a [Material] gives its shader's variables, by name. They never
// change: [Uniforms.With] returns others. Those with the same values are equal.
type Uniforms struct {
	// text is like "Share=0.5 Tint=1,0,0,1", in order of name. Being a string, it can be shared
	// between entities and snapshots, sent, and used as a key.
	text string
}

// With returns u with a uniform set, or with no numbers, left out. A vector has a number for
// each component, and a matrix or an array has them all in a row. It panics if the name is
// not one that Kage allows.
func (u Uniforms) With(name string, numbers ...float32) Uniforms {
	if !token.IsIdentifier(name) {
		panic("render: " + strconv.Quote(name) + " cannot be the name of a uniform")
	}
	var room [128]byte
	text := room[:0]
	placed := len(numbers) == 0
	for entry := range strings.FieldsSeq(u.text) {
		other, _, _ := strings.Cut(entry, "=")
		if !placed && other >= name {
			text = appendUniform(text, name, numbers)
			placed = true
		}
		if other != name {
			text = append(append(text, ' '), entry...)
		}
	}
	if !placed {
		text = appendUniform(text, name, numbers)
	}
	return Uniforms{string(text[min(1, len(text)):])}
}

func appendUniform(text []byte, name string, numbers []float32) []byte {
	text = append(append(text, ' '), name...)
	separator := byte('=')
	for _, x := range numbers {
		text = strconv.AppendFloat(append(text, separator), float64(x), 'g', -1, 32)
		separator = ','
	}
	return text
}

// Names yields the names of the uniforms that are set, in order.
func (u Uniforms) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for entry := range strings.FieldsSeq(u.text) {
			if name, _, _ := strings.Cut(entry, "="); !yield(name) {
				return
			}
		}
	}
}

// AppendNumbers appends the numbers of a uniform to dst. One that is not set has none.
func (u Uniforms) AppendNumbers(dst []float32, name string) []float32 {
	for entry := range strings.FieldsSeq(u.text) {
		other, list, _ := strings.Cut(entry, "=")
		if other != name {
			continue
		}
		for number := range strings.SplitSeq(list, ",") {
			x, _ := strconv.ParseFloat(number, 32) // With wrote it
			dst = append(dst, float32(x))
		}
	}
	return dst
}

// String returns the uniforms as in "Share=0.5 Tint=1,0,0,1".
func (u Uniforms) String() string { return u.text }
