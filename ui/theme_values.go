package ui

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/internal/hexcolor"
	"github.com/shoal/shoal/render"
)

// These read the plain values of a theme file.

func (r *themeReader) decode(n node, into any, wanted string) {
	if json.Unmarshal(n.raw, into) != nil {
		r.fail(n, "%s expected, got %.40s", wanted, n.raw)
	}
}

// numbers reads a list with one of some counts. A lone number is a list of one, and fills all four.
func (r *themeReader) numbers(n node, least float32, wanted string, counts ...int) (v [4]float32) {
	list := make([]float32, 1)
	if json.Unmarshal(n.raw, &list[0]) != nil {
		r.decode(n, &list, wanted)
	}
	if !slices.Contains(counts, len(list)) {
		r.fail(n, "%s expected, got %.40s", wanted, n.raw)
		return v
	}
	if slices.Min(list) < least || slices.Max(list) > maxLength {
		r.fail(n, "each number must be from %v to %d", least, maxLength)
	}
	for i := range v {
		v[i] = list[i%len(list)]
	}
	return v
}

func (r *themeReader) length(into *float32) func(node) {
	return func(n node) { *into = r.numbers(n, 0, "a number", 1)[0] }
}

func (r *themeReader) choice(n node, names ...string) int {
	var name string
	r.decode(n, &name, "a string")
	if !slices.Contains(names, name) {
		r.fail(n, "%q is not one of %s", name, strings.Join(names, ", "))
	}
	return max(slices.Index(names, name), 0)
}

// color reads "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa".
func (r *themeReader) color(into *draw.Color) func(node) {
	return func(n node) {
		var text string
		r.decode(n, &text, `a colour such as "#ff8000"`)
		c, ok := hexcolor.Parse(strings.TrimPrefix(text, "#"))
		if !ok {
			r.fail(n, `%.40q is not a colour, such as "#ff8000"`, text)
		}
		*into = draw.RGBA(c[0], c[1], c[2], c[3])
	}
}

// file reads a name, which is relative to the theme's folder. An empty one is no file.
func (r *themeReader) file(n node) asset.ID {
	var name string
	r.decode(n, &name, "the name of a file")
	if name == "" {
		return 0
	}
	return r.store.ID(asset.Resolve(r.set.file, name))
}

func (r *themeReader) need(kind needKind, n node) asset.ID {
	file := r.file(n)
	if file != 0 {
		r.set.needs = append(r.set.needs, need{kind: kind, id: file, line: r.line(n)})
	}
	return file
}

func (r *themeReader) font(n node) asset.ID {
	var name string
	r.decode(n, &name, "the name of a font")
	builtIn := map[string]asset.ID{"default": render.DefaultFont, "bold": render.BoldFont, "mono": render.MonoFont, "pixel": render.PixelFont}
	if font, ok := builtIn[name]; ok {
		return font
	}
	return r.need(fontNeed, n)
}
