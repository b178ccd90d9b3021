package ldtk

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/shoal/shoal/tiled"
)

// LDtk has no setting for what collides, so names decide.

// collision is the property of a tile that says how it collides, or "" if it does not.
type collision string

const (
	solid  collision = "solid"
	oneWay collision = "oneway"
)

// wordsOf splits "OneWay_platform" into "one", "way" and "platform".
func wordsOf(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// hasWord reports whether a name has one of some words, or its plural.
func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return slices.Contains(words, word) || slices.Contains(words, strings.TrimSuffix(word, "s"))
	})
}

func isNegated(name string) bool { return hasWord(name, "non", "not", "no") }

// collisionNamed returns how a name says to collide.
func collisionNamed(name string) collision {
	switch {
	case isNegated(name):
	case strings.Contains(strings.Join(wordsOf(name), ""), string(oneWay)):
		return oneWay
	case hasWord(name, string(solid)):
		return solid
	}
	return ""
}

func isForCollision(l layerDef) bool {
	return len(l.Values) > 0 && hasWord(l.Identifier, "collision", "collider", string(solid))
}

// collisionRules are what the names of a whole project say.
type collisionRules struct {
	// byValue says that some value or group is called solid, and so others are not.
	byValue bool
	// byLayer says that some int grid is called a collision layer, and so others are not.
	byLayer bool
}

func rulesOf(layers []layerDef) (r collisionRules) {
	for _, l := range layers {
		r.byLayer = r.byLayer || isForCollision(l)
		for _, v := range l.Values {
			r.byValue = r.byValue || collisionNamed(v.Identifier) == solid
		}
		for _, g := range l.Groups {
			r.byValue = r.byValue || collisionNamed(g.Identifier) == solid
		}
	}
	return r
}

// of returns how a value collides, given its name and that of its group.
func (r collisionRules) of(l *layerDef, value, group string) collision {
	if named := cmp.Or(collisionNamed(value), collisionNamed(group)); named != "" {
		return named
	}
	both := value + " " + group
	passable := isNegated(both) || hasWord(both, "water", "lava", "ladder", "spike", "hazard", "trigger", "background", "decor")
	if r.byValue || passable || r.byLayer && !isForCollision(*l) {
		return ""
	}
	return solid
}

func flag(name string) tiled.Property { return tiled.Property{Name: name, Kind: "bool", Value: "true"} }

// numberOf returns the number of the i-th value of an int grid.
func numberOf(def *layerDef, i int) int { return cmp.Or(def.Values[i].Value, i+1) }

func highestValue(def *layerDef) (most int) {
	for i := range def.Values {
		most = max(most, numberOf(def, i))
	}
	return most
}

// addValueTiles adds a tileset with a tile of one pixel for each value of an int grid.
func (b *builder) addValueTiles(def *layerDef) *tiled.Tileset {
	groups := map[int]string{}
	for _, g := range def.Groups {
		groups[g.UID] = g.Identifier
	}
	const columns = 256
	colors := image.NewNRGBA(image.Rect(0, 0, min(len(def.Values), columns), ceilDiv(len(def.Values), columns)))
	set := &tiled.Tileset{Name: def.Identifier, First: b.bases[def.UID] + 1, Image: &tiled.Image{Pixels: colors}, FitGrid: true}
	for i, v := range def.Values {
		if numberOf(def, i) < 1 {
			continue
		}
		pixel := image.Pt(i%columns, i/columns)
		colors.SetNRGBA(pixel.X, pixel.Y, parseColor(v.Color))
		t := &tiled.Tile{
			ID: numberOf(def, i) - 1, Tileset: set, Class: v.Identifier, Image: set.Image,
			Src: image.Rect(0, 0, 1, 1).Add(pixel), Probability: 1,
		}
		if c := b.rules.of(def, v.Identifier, groups[v.Group]); c != "" {
			t.Properties = tiled.Properties{flag(string(c))}
		}
		set.Tiles = append(set.Tiles, t)
	}
	slices.SortStableFunc(set.Tiles, func(a, b *tiled.Tile) int { return a.ID - b.ID })
	set.Tiles = slices.CompactFunc(set.Tiles, func(a, b *tiled.Tile) bool { return a.ID == b.ID })
	if len(set.Tiles) > 0 {
		b.m.Tilesets = append(b.m.Tilesets, set)
	}
	return set
}

// addValues puts an int grid's values in the cells of l, as they are.
func (b *builder) addValues(l *tiled.Layer, stored *layerJSON, def *layerDef) error {
	columns := ceilDiv(b.m.Size.X, stored.GridSize)
	rows := ceilDiv(b.m.Size.Y, stored.GridSize)
	if stored.Columns > 0 && stored.Rows > 0 && max(stored.Columns, stored.Rows) <= maxSide { // parallax may have scaled it
		columns = stored.Columns
		rows = stored.Rows
	}
	if len(stored.Values) != columns*rows {
		return fmt.Errorf("it has %d values, but %d x %d needs %d", len(stored.Values), columns, rows, columns*rows)
	}
	l.Base = b.bases[def.UID]
	if slices.ContainsFunc(b.m.Layers, func(other *tiled.Layer) bool { return other != l && other.Base == l.Base }) {
		return fmt.Errorf("another layer has its definition, %d", def.UID)
	}
	set := b.addValueTiles(def)
	span := stored.GridSize / b.cell
	strays := 0
	for i, value := range stored.Values {
		if value == 0 {
			continue
		}
		if set.Tile(int(value)-1) == nil {
			strays++
			continue
		}
		covered := image.Rect(0, 0, span, span).Add(image.Pt(i%columns*span, i/columns*span)).Intersect(b.m.Area)
		if err := b.charge(covered.Dx() * covered.Dy()); err != nil {
			return err
		}
		fill(&l.Cells, covered, tiled.GID(value))
	}
	if strays > 0 {
		b.warn("layer %q has %d cells whose values are no longer defined, which are left empty", l.Name, strays)
	}
	return nil
}
