package gameplay

import (
	"fmt"
	"go/token"
	"reflect"
	"strings"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// findUniform completes f if a path within its component leads to a shader's uniform, as
// "Uniforms.Share" does, and reports whether it does.
func (f *tweenField) findUniform(path string) (bool, error) {
	dot := strings.LastIndex(path, ".")
	if dot < 0 {
		return false, nil
	}
	holder, err := f.component.Field(path[:dot])
	if err != nil || holder.Type() != reflect.TypeFor[render.Uniforms]() {
		return false, nil //nolint:nilerr // the caller reports a path that leads nowhere
	}
	name := path[dot+1:]
	if !token.IsIdentifier(name) {
		return true, fmt.Errorf("%q cannot be the name of a uniform", name)
	}

	// The uniform is copied out, tweened as a field would be, and put back.
	var point geom.Vec2
	var color draw.Color
	pointField, colorField := reflect.ValueOf(&point).Elem(), reflect.ValueOf(&color).Elem()
	f.field = holder
	f.write = func(t *Tween, field reflect.Value, progress float32) {
		uniforms := field.Addr().Interface().(*render.Uniforms)
		var x [4]float32
		count := len(uniforms.AppendNumbers(x[:0], name))
		point = geom.XY(x[0], x[1])
		switch {
		case t.ToColor != 0 || count > 2:
			if count == 3 {
				x[3] = 1
			}
			color = draw.RGBA(level(x[0]), level(x[1]), level(x[2]), level(x[3]))
			t.writeColor(colorField, progress)
			r, g, b, a := color.Channels()
			*uniforms = uniforms.With(name, float32(r)/255, float32(g)/255, float32(b)/255, float32(a)/255)
		case count == 2 || t.ToPoint != geom.Vec2{}:
			t.writePoint(pointField, progress)
			*uniforms = uniforms.With(name, point.X, point.Y)
		default:
			t.writeNumber(pointField.Field(0), progress)
			*uniforms = uniforms.With(name, point.X)
		}
	}
	return true, nil
}

func level(x float32) uint8 { return uint8(geom.Int32(float32(geom.Clamp(x, 0, 1)*255) + 0.5)) }
