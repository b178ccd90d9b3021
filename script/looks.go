package script

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// lookBindings lists the components of light and geometry.
func lookBindings() []Binding {
	return []Binding{
		Component[render.Light](), Component[render.Ambient](), Component[render.Occluder](), Component[render.NormalMap](),
		Component[render.NineSlice](), Component[render.Mesh](), Component[render.Rope](), Component[render.Trail](),
		Component[render.Mask](),
	}
}

func (p *program) convertMeshTypes() {
	bind.Convert(p.Codec, "(number|string)[]|{pos: shoal.Vec2, src?: shoal.Vec2, tint?: string|number[]}", p.readVertex, nil)
	bind.Convert(p.Codec, "integer", readIndex, func(i draw.Index) vm.Value { return vm.Number(float64(i) + 1) })
}

// readVertex takes {x, y, u, v, color}, by place or by name, or the fields of a draw.Vertex.
func (p *program) readVertex(v vm.Value, dst *draw.Vertex) error {
	if p.Len(v) == 0 && p.Field(v, "x") == vm.Nil {
		return bind.ReadFields(p.Codec, v, dst)
	}
	var flat flatVertex
	err := bind.Read(p.Codec, v, &flat)
	*dst = draw.Vertex{Pos: geom.XY(flat.X, flat.Y), Src: geom.XY(flat.U, flat.V), Tint: flat.Color}
	return err
}

type flatVertex struct {
	bind.InOrder
	X, Y, U, V float32
	Color      draw.Color
}

func readIndex(v vm.Value, dst *draw.Index) error {
	if !v.IsNumber() {
		return bind.Wanted("the number of a vertex", v)
	}
	n := v.Float()
	if !(n >= 1 && n <= math.MaxUint32 && n == math.Floor(n)) {
		return fmt.Errorf("%v is not the number of a vertex: they count from 1", n)
	}
	*dst = draw.Index(n - 1)
	return nil
}
