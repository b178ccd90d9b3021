package tiled

import (
	"errors"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/suggest"
)

// attrValue parses an attribute. One that is absent or empty gives the
// fallback, and so does a bad one, after it is reported.
func attrValue[T any](r *reader, e *element, name string, fallback T, want string, parse func(string) (T, error)) T {
	text := strings.TrimSpace(e.str(name, ""))
	if text == "" {
		return fallback
	}
	v, err := parse(text)
	if err != nil {
		r.fail(e.at(name), "%s %s is %s, which is not %s", e.name, name, quote(text), want)
		return fallback
	}
	return v
}

func (r *reader) int(e *element, name string, fallback int) int {
	return r.intIn(e, name, fallback, math.MinInt32, math.MaxInt32)
}

// intIn reads a whole number from lo to hi. A fallback below lo makes the attribute required.
func (r *reader) intIn(e *element, name string, fallback, lo, hi int) int {
	v := attrValue(r, e, name, int64(fallback), "a whole number", parseWhole)
	switch {
	case v > int64(hi):
		r.fail(e.at(name), "%s %s is %d, past the limit of %d", e.name, name, v, hi)
	case v < int64(lo) && !e.has(name):
		r.fail(e, "%s has no %s", e.name, name)
	case v < int64(lo):
		r.fail(e.at(name), "%s %s is %d, but must be at least %d", e.name, name, v, lo)
	default:
		return int(v)
	}
	return max(lo, fallback)
}

func (r *reader) float(e *element, name string, fallback float32) float32 {
	return attrValue(r, e, name, fallback, "a number", parseFloat)
}

func (r *reader) vec(e *element, x, y string, fallback geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: r.float(e, x, fallback.X), Y: r.float(e, y, fallback.Y)}
}

func (r *reader) bool(e *element, name string, fallback bool) bool {
	return attrValue(r, e, name, fallback, "true or false", strconv.ParseBool)
}

func (r *reader) color(e *element, name string, fallback color.NRGBA) color.NRGBA {
	return attrValue(r, e, name, fallback, "a colour such as #rrggbb or #aarrggbb", parseColor)
}

// choice returns the index of an attribute's value among known, or 0 without one.
func (r *reader) choice(e *element, name string, known ...string) int {
	text := e.str(name, "")
	i := slices.Index(known, text)
	if i < 0 && text != "" {
		r.fail(e.at(name), "%s %s is not supported%s", name, quote(text), suggest.Hint(truncate(text), known))
	}
	return max(i, 0)
}

var errValue = errors.New("bad value")

// parseWhole also takes "16.0" and "1e3", which some writers of JSON produce.
func parseWhole(text string) (int64, error) {
	if v, err := strconv.ParseInt(text, 10, 64); err == nil {
		return v, nil
	}
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || v != math.Trunc(v) || math.Abs(v) > 1<<53 {
		return 0, errValue
	}
	return int64(v), nil
}

func parseFloat(text string) (float32, error) {
	v, err := strconv.ParseFloat(text, 32)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		return 0, errValue
	}
	return float32(v), nil
}

func parseColor(text string) (color.NRGBA, error) {
	text = strings.TrimPrefix(text, "#")
	v, err := strconv.ParseUint(text, 16, 32)
	if err != nil || len(text) != 6 && len(text) != 8 {
		return color.NRGBA{}, errValue
	}
	if len(text) == 6 {
		v |= 0xff << 24
	}
	return color.NRGBA{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v), A: uint8(v >> 24)}, nil
}

// quote shows a piece of a file in a one-line message.
func quote(text string) string { return strconv.Quote(truncate(text)) }

func truncate(text string) string {
	const maxBytes = 40
	if len(text) > maxBytes {
		return strings.ToValidUTF8(text[:maxBytes], "") + "..."
	}
	return text
}
