package script

import (
	"errors"
	"fmt"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
)

const (
	maxPushes = 256
	maxMasks  = 8 // in force at once, each of which holds two targets as large as the screen
)

// drawStateAPI says where and how the calls of drawAPI draw.
func (p *program) drawStateAPI() []bind.Func {
	return []bind.Func{
		def("shoal.draw.push()", bind.Drawing, "Saves the transform, clip, mask, material, blend and smoothing. Each system starts with none of them.",
			in0out1(p.push)),
		def("shoal.draw.pop()", bind.Drawing, "Brings back what the matching push saved.", in0out1(p.pop)),
		def("shoal.draw.translate(x, y)", bind.Drawing, "Moves the origin of what is drawn next.",
			in2out0(func(x, y float32) { p.mark(mark{kind: translateMark, a: geom.XY(x, y)}) })),
		def("shoal.draw.rotate(angle)", bind.Drawing, "Turns what is drawn next clockwise about the origin.",
			in1out0(func(angle float32) { p.mark(mark{kind: rotateMark, a: geom.XY(angle, 0)}) })),
		def("shoal.draw.scale(x, y?)", bind.Drawing, "Stretches what is drawn next from the origin. With no y, that is x.",
			in2out0(func(x float32, y bind.Optional[float32]) { p.mark(mark{kind: scaleMark, a: geom.XY(x, y.Or(x))}) })),
		def("shoal.draw.clip(x, y, width, height)", bind.Drawing, "Hides what is drawn next outside a box, which stays upright on the screen.",
			in4out0(func(x, y, width, height float32) {
				p.mark(mark{kind: clipMark, a: geom.XY(x, y), b: geom.XY(width, height)})
			})),
		def("shoal.draw.blend(blend)", bind.Drawing, "Sets how the next shapes and images combine with what is there.",
			in1out0(func(blend draw.Blend) { p.drawing.pen.blend = blend })),
		def("shoal.draw.smooth(on)", bind.Drawing, "Anti-aliases the next lines and shapes, or with false gives them hard edges again.",
			in1out0(func(on bool) { p.drawing.pen.smooth = on })),
		def("shoal.draw.material(material?)", bind.Drawing, "Has a shader draw what this system draws next. With nil that is plain again.",
			in1out0(func(m render.Material) { p.mark(mark{kind: materialMark, index: keep(&p.drawing.materials, m)}) })),
		def("shoal.draw.mask(shapes: fun(), invert?)", bind.Drawing,
			"Shows what is drawn next only where a function draws, or if inverted only where it does not.", in2out1(p.drawMask)),
		def("shoal.draw.on(target, paint: fun())", bind.Drawing,
			"Has a function draw on an image from shoal.image.target, in that image's pixels, before anything else in this frame.", in2out1(p.drawOn)),
		def("shoal.draw.clear(color?)", bind.Drawing, "Sets every pixel within the clip to a colour, without blending. With none they are transparent.",
			in1out0(func(color optionalColor) { p.mark(mark{kind: clearMark, paint: draw.Fill(color.Or(draw.Transparent))}) })),
	}
}

func (p *program) push() error { return p.open(pushMark, p.drawing.pen.onTarget) }

// open saves the pen, and makes a mark that a popMark closes.
func (p *program) open(kind markKind, onTarget bool) error {
	d := p.drawing
	if len(d.pens) == maxPushes {
		return fmt.Errorf("more than %d pushes have had no pop", maxPushes)
	}
	d.pens = append(d.pens, d.pen)
	d.pen.onTarget = onTarget
	p.mark(mark{kind: kind})
	return nil
}

func (p *program) pop() error {
	d := p.drawing
	if len(d.pens) == d.pen.floor {
		return errors.New("there is no push to match")
	}
	d.popTo(len(d.pens) - 1)
	return nil
}

func (d *drawing) popTo(depth int) {
	for len(d.pens) > depth {
		d.add(mark{kind: popMark})
		d.pen = d.pens[len(d.pens)-1]
		d.pens = d.pens[:len(d.pens)-1]
	}
}

// within calls a function after [program.open], and closes that and whatever the function has
// left open. It does so after an error too, which the script may catch.
func (p *program) within(paint bind.LuaFunction) {
	d := p.drawing
	d.pen.floor = len(d.pens)
	defer d.popTo(len(d.pens) - 1)
	p.invoke(paint.Value)
}

func (p *program) drawMask(shapes bind.LuaFunction, invert bool) error {
	d := p.drawing
	if d.pen.masks == maxMasks {
		return fmt.Errorf("more than %d masks are in force: end each with a pop", maxMasks)
	}
	kind := maskMark
	if invert {
		kind = invertedMaskMark
	}
	p.VM.Charge(20 * layoutCost)
	d.pen.masks++
	if err := p.open(kind, d.pen.onTarget); err != nil {
		return err
	}
	d.pen.blend = draw.Alpha // the others leave no alpha
	p.within(shapes)
	return nil
}

func (p *program) drawOn(id asset.ID, paint bind.LuaFunction) error {
	d := p.drawing
	target, err := d.images.Get(id)
	if err != nil {
		return err
	}
	if !target.IsTarget() {
		return fmt.Errorf("%q was not made by shoal.image.target", p.files.store.Name(id))
	}
	if err := p.open(pushMark, true); err != nil {
		return err
	}
	p.mark(mark{kind: targetMark, index: keep(&d.pictures, slicedQuad{quad: draw.Quad{Image: target}})})
	p.within(paint)
	return nil
}
