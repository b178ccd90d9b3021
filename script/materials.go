package script

import (
	"errors"
	"fmt"
	"go/token"
	"reflect"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
	"github.com/shoal/shoal/tilemap"
)

func materialBindings() []Binding {
	return []Binding{
		Component[render.Material](), Component[render.SpriteEffects](), Component[tilemap.ShadedLayer](),
		Component[render.ShockWave](), Component[render.Blur](), Component[render.Bloom](), Component[render.ColorGrade](),
		Component[render.PostEffect](), Component[render.Vignette](), Component[render.CRT](),
	}
}

func (p *program) convertMaterialTypes() {
	bind.ConvertKeyed(p.Codec, bind.Keyed[render.Uniforms]{
		Lua:   "table<string, number|boolean|string|table>",
		Names: render.Uniforms.Names, Get: p.showUniform, Set: p.setUniform,
	})
	bind.Convert(p.Codec, "{x?: number, y?: number, z?: number, w?: number}|number[]|number", p.readValues, nil)
}

// readValues takes up to four numbers, by place or by name.
func (p *program) readValues(v vm.Value, dst *draw.Values) error {
	if v.IsNumber() {
		dst.X = float32(v.Float())
		return nil
	}
	values := struct {
		bind.InOrder
		draw.Values
	}{Values: *dst}
	err := bind.Read(p.Codec, v, &values)
	*dst = values.Values
	return err
}

// showUniform returns nil, a number, or a list of numbers.
func (p *program) showUniform(u *render.Uniforms, name string) vm.Value {
	var room [4]float32
	switch numbers := u.AppendNumbers(room[:0], name); len(numbers) {
	case 0:
		return vm.Nil
	case 1:
		return vm.Number(float64(numbers[0]))
	default:
		list := p.VM.NewTable(len(numbers))
		for _, x := range numbers {
			p.VM.Append(list, vm.Number(float64(x)))
		}
		return list
	}
}

func (p *program) setUniform(u *render.Uniforms, name string, v vm.Value) error {
	if !token.IsIdentifier(name) || !token.IsExported(name) {
		return errors.New("the name of a uniform is as in the shader, and begins with a capital")
	}
	var room [4]float32
	numbers, err := p.appendUniform(room[:0], v, 0)
	if err == nil {
		p.VM.Charge(20*len(numbers) + len(u.String())/8)
		*u = u.With(name, numbers...)
	}
	return err
}

// appendUniform appends the numbers in a value: a number, a boolean, a colour such as "#f80", a
// point, or a list of those.
func (p *program) appendUniform(numbers []float32, v vm.Value, depth int) (_ []float32, err error) {
	const maxDepth, maxNumbers = 3, 4096 // for an array of matrices, and for all that a shader can have
	switch {
	case len(numbers) >= maxNumbers || depth > maxDepth:
		return nil, fmt.Errorf("a uniform has at most %d numbers, in lists up to %d deep", maxNumbers, maxDepth)
	case v == vm.Nil:
	case v.IsNumber():
		numbers = append(numbers, float32(v.Float()))
	case v == vm.True:
		numbers = append(numbers, 1)
	case v == vm.False:
		numbers = append(numbers, 0)
	case v.IsString():
		var color draw.Color
		err = p.readColor(v, &color)
		r, g, b, a := color.Channels()
		numbers = append(numbers, float32(r)/255, float32(g)/255, float32(b)/255, float32(a)/255)
	case p.Len(v) > 0:
		for i := 1; i <= p.Len(v) && err == nil; i++ {
			numbers, err = p.appendUniform(numbers, p.VM.Get(v, vm.Int(i)), depth+1)
		}
	case p.Field(v, "x") != vm.Nil:
		var point geom.Vec2
		err = bind.Read(p.Codec, v, &point)
		numbers = append(numbers, point.X, point.Y)
	case v.IsTable():
		err = bind.Read(p.Codec, v, new([]float32)) // it must be an empty list
	default:
		err = bind.Wanted("a number, a boolean, a colour, a point or a list", v)
	}
	return numbers, err
}

// uniformTypeOf returns what a uniform is tweened as, by the goal that a script gives.
func (p *program) uniformTypeOf(goal vm.Value) reflect.Type {
	switch {
	case goal.IsString() || p.Len(goal) > 2:
		return reflect.TypeFor[draw.Color]()
	case bind.IsTable(goal):
		return reflect.TypeFor[geom.Vec2]()
	}
	return reflect.TypeFor[float32]()
}
