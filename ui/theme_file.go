package ui

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/tidy"
)

const (
	maxThemeBytes = 1 << 20
	maxLength     = 16384 // of any size in a theme
)

// themeReader reads a theme file. It keeps the first fault, and goes on with what it has.
type themeReader struct {
	store *asset.Store
	text  []byte
	set   *skinSet
	err   error
}

// node is a JSON value, with its key and its place in the file.
type node struct {
	key    string
	raw    json.RawMessage
	offset int64
}

// keys says what to do with each key that an object may have.
type keys map[string]func(node)

func readSkinSet(store *asset.Store, fsys fs.FS, name string) (*skinSet, error) {
	text, err := asset.ReadText(fsys, name)
	if err != nil {
		return nil, err
	}
	if len(text) > maxThemeBytes {
		return nil, asset.Errorf(name, 0, "a theme is at most %d MiB", maxThemeBytes>>20)
	}
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return nil, asset.Errorf(name, tidy.LineAt(text, fault.Offset-1), "a theme is JSON, with no comments and no comma before a bracket: %w", fault)
	}
	r := themeReader{store: store, text: text, set: &skinSet{file: name, id: store.ID(name), variants: map[variantKey]*skin{}}}
	r.theme(node{key: "the theme", raw: text})
	if r.err != nil {
		return nil, r.err
	}
	return r.set, nil
}

func (r *themeReader) line(n node) int { return tidy.LineAt(r.text, n.offset) }

func (r *themeReader) fail(n node, format string, args ...any) {
	if r.err == nil {
		r.err = asset.Errorf(r.set.file, r.line(n), "%s: %s", n.key, fmt.Sprintf(format, args...))
	}
}

// members returns the members of an object. The file's syntax has been checked.
func (r *themeReader) members(n node) map[string]node {
	found := map[string]node{}
	d := json.NewDecoder(bytes.NewReader(n.raw))
	if open, _ := d.Token(); open != json.Delim('{') {
		r.fail(n, "an object in { } expected")
	}
	for r.err == nil && d.More() {
		token, _ := d.Token()
		var member node
		member.key, _ = token.(string)
		r.err = d.Decode(&member.raw)
		member.offset = n.offset + d.InputOffset() - int64(len(member.raw))
		if _, twice := found[member.key]; twice {
			r.fail(member, "it is given twice")
		}
		found[member.key] = member
	}
	return found
}

// apply hands each member to what knows its key.
func (r *themeReader) apply(members map[string]node, known keys) {
	for _, key := range slices.Sorted(maps.Keys(members)) { // so "image" comes before the "src" that it resets
		n := members[key]
		if read := known[n.key]; read != nil {
			read(n)
		} else if r.err == nil {
			r.fail(n, "unknown key%s", suggest.Hint(n.key, slices.Sorted(maps.Keys(known))))
		}
	}
}

func (r *themeReader) theme(root node) {
	t := &r.set.theme
	members := r.members(root)
	*t = Dark()
	if base, ok := members["base"]; ok && r.choice(base, "dark", "light") == 1 {
		*t = Light()
	}
	t.skins = r.set
	r.apply(members, keys{
		"base": func(node) {}, "$schema": func(node) {}, "comment": func(node) {}, "skins": r.skins,
		"font":         func(n node) { t.Font = r.font(n) },
		"heading_font": func(n node) { t.HeadingFont = r.font(n) },

		"text_size": r.length(&t.TextSize), "row_height": r.length(&t.RowHeight), "width": r.length(&t.Width),
		"padding": r.length(&t.Padding), "gap": r.length(&t.Gap), "radius": r.length(&t.Radius), "margin": r.length(&t.Margin),

		"window": r.color(&t.Window), "border": r.color(&t.Border), "shadow": r.color(&t.Shadow), "shade": r.color(&t.Shade),
		"widget": r.color(&t.Widget), "field": r.color(&t.Field), "text": r.color(&t.Text), "dim": r.color(&t.Dim),
		"accent": r.color(&t.Accent), "on_accent": r.color(&t.OnAccent), "danger": r.color(&t.Danger),
	})
	// The base's bold goes with the default font only.
	if _, given := members["heading_font"]; !given && t.Font != 0 {
		t.HeadingFont = t.Font
	}
}

// skins builds each skin in layers: "default", then the part's own, then a variant's.
func (r *themeReader) skins(n node) {
	members := r.members(n)
	names := strings.Fields(partNames)
	var layers [partCount][]node
	for p := range partCount {
		if own, ok := members[names[p]]; ok {
			layers[p] = []node{own}
		} else {
			layers[p] = layers[p.standIn()]
		}
		r.set.parts[p] = r.skin(members["default"], layers[p])
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		name, variant, _ := strings.Cut(key, ".")
		switch i := slices.Index(names, name); {
		case r.err != nil || key == "default":
		case i < 0:
			r.fail(members[key], "there is no such part%s", suggest.Hint(name, append(names, "default")))
		case variant != "":
			own := r.skin(members["default"], append(slices.Clone(layers[i]), members[key]))
			r.set.variants[variantKey{part(i), variant}] = &own
		}
	}
}

// stateNames is in the order of the states after the normal one.
const stateNames = "hover focus pressed selected disabled"

// skin reads the normal look from each layer, and then each state's changes to it.
func (r *themeReader) skin(defaults node, layers []node) (s skin) {
	base := look{tint: draw.White, outlineColor: draw.Black, volume: 1}
	var changes [stateCount][]node
	readLayer := func(layer node) {
		known := r.lookKeys(&base)
		for i, name := range strings.Fields(stateNames) {
			known[name] = func(n node) { changes[i+1] = append(changes[i+1], n) }
		}
		r.apply(r.members(layer), known)
	}
	if defaults.raw != nil {
		readLayer(defaults)
		base.cut = false // it only names the sheet that the others cut from
	}
	for _, layer := range layers {
		readLayer(layer)
		r.needImage(&base, layer)
	}
	s.looks[normal] = base
	base.sound = 0

	// Hover and focus stand in for each other, and a press builds on the focus.
	if changes[hovered] == nil {
		changes[hovered] = changes[focused]
	}
	changes[focused] = slices.Concat(changes[hovered], changes[focused])
	for st := hovered; st < stateCount; st++ {
		l := &s.looks[st]
		*l = base
		switch st {
		case pressed:
			*l = s.looks[focused]
			l.sound = 0
		case disabled:
			l.tint = l.tint.Fade(disabledOpacity)
			if l.textColor != 0 {
				l.textColor = l.textColor.Fade(disabledOpacity)
			}
		}
		for _, change := range changes[st] {
			r.apply(r.members(change), r.lookKeys(l))
			r.needImage(l, change)
		}
		s.given[st] = l.imageID != base.imageID || l.src != base.src || l.tint != base.tint
	}
	return s
}

func (r *themeReader) needImage(l *look, at node) {
	if l.cut && r.err == nil {
		r.set.needs = append(r.set.needs, need{kind: imageNeed, id: l.imageID, src: l.src, line: r.line(at)})
	}
}

func (r *themeReader) lookKeys(l *look) keys {
	return keys{
		"image": func(n node) {
			l.imageID = r.file(n)
			l.src = geom.Rect{}
			l.cut = l.imageID != 0
		},
		"src": func(n node) {
			v := r.numbers(n, 0, "[x, y, width, height]", 4)
			l.src = geom.RectAt(geom.XY(v[0], v[1]), geom.XY(v[2], v[3]))
			l.cut = true
		},
		"border": func(n node) {
			v := r.numbers(n, 0, "a width, or [left, top, right, bottom],", 1, 4)
			l.slices.Left, l.slices.Top, l.slices.Right, l.slices.Bottom = v[0], v[1], v[2], v[3]
		},
		"tile":   func(n node) { r.decode(n, &l.slices.Tile, "true or false") },
		"filter": func(n node) { l.filter = draw.Filter(r.choice(n, "nearest", "smooth")) },
		"scale":  r.length(&l.slices.Scale), "tint": r.color(&l.tint), "padding": r.length(&l.padding),
		"overhang": func(n node) { l.overhang = r.numbers(n, -maxLength, "a number", 1)[0] },

		"font": func(n node) { l.font = new(r.font(n)) },
		"text": r.color(&l.textColor), "text_size": r.length(&l.textSize),
		"outline": r.length(&l.outline), "outline_color": r.color(&l.outlineColor),
		"text_offset": func(n node) {
			v := r.numbers(n, -maxLength, "[x, y]", 2)
			l.textOffset = geom.XY(v[0], v[1])
		},

		"sound":  func(n node) { l.sound = r.need(soundNeed, n) },
		"volume": r.length(&l.volume),
	}
}
