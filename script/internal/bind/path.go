package bind

import (
	"reflect"
	"strings"
)

// goPath is a result of goPathOf.
type goPath struct {
	names string
	typ   reflect.Type
}

// ResolvePath is goPathOf for a text such as "Sprite.tint". It remembers its results.
func (c *Codec) ResolvePath(text string) (string, reflect.Type, error) {
	if known, ok := c.paths[text]; ok {
		return known.names, known.typ, nil
	}
	steps := strings.Split(text, ".")
	component, err := c.Component(steps[0])
	if err != nil {
		return "", nil, err
	}
	names, typ, err := c.goPathOf(component, steps[1:])
	if err == nil {
		c.paths[text] = goPath{names, typ}
	}
	return names, typ, err
}
