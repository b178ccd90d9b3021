package script

import (
	"fmt"
	"image"
	"strconv"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

func (p *program) imageAPI() []bind.Func {
	const anywhere = bind.Loading | bind.Ticking | outside
	return []bind.Func{
		def("shoal.image.make(name, width, height, pixels: string|table|fun(x: integer, y: integer): string|number[]|nil)", anywhere,
			"Makes an image, or replaces one that was made. Pixels is a list of colours, row by row; a function of x and y,\n"+
				"which count from 0, that returns a colour; or a string of red, green, blue and alpha bytes. What a tick makes is\n"+
				"saved. A frame may only replace what the top level made.", p.makeImage),
		def("shoal.image.target(name, width, height)", anywhere,
			"Makes an image for shoal.draw.on, or for the target of a Camera. It keeps its picture from frame to frame.", p.makeTarget),
		def("shoal.image.size(image)", outside, "Returns the width and height of an image.", func(id asset.ID) (x, y float32, err error) {
			img, err := render.Images(p.files.store).Get(id)
			if err != nil {
				return 0, 0, err
			}
			return img.Size().X, img.Size().Y, nil
		}),
	}
}

func (p *program) makeImage(name string, width, height int, pixels vm.Value) error {
	if err := p.checkImage(name, width, height); err != nil {
		return err
	}
	p.VM.Charge(width * height)
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	if err := p.readPixels(img, pixels); err != nil {
		return err
	}
	p.putImage(name, draw.ImageOf(img))
	return nil
}

func (p *program) makeTarget(name string, width, height int) error {
	if err := p.checkImage(name, width, height); err != nil {
		return err
	}
	p.VM.Charge(width * height / 16)
	p.putImage(name, draw.NewTarget(width, height))
	return nil
}

// checkImage returns why an image cannot be made now.
func (p *program) checkImage(name string, width, height int) error {
	_, declared := p.declared[name]
	switch {
	case min(width, height) < 1 || max(width, height) > draw.MaxTargetSide:
		return fmt.Errorf("the size is %d by %d, and each side must be from 1 to %d", width, height, draw.MaxTargetSide)
	case name == "" || declared && !p.declared[name].drawn || !declared && p.files.exists(name):
		return fmt.Errorf("the name %q is empty, or that of another asset", name)
	case p.Mode&outside != 0 && (!declared || p.madeByTick(name)):
		return fmt.Errorf("a frame may only replace an image that the top level has made, and no tick has since: %q is none", name)
	}
	return nil
}

// madeByTick reports whether a name is that of an image that is part of the game's state.
func (p *program) madeByTick(name string) bool {
	return render.Images(p.files.store).PutAt(asset.IDOf(name)) != 0
}

func (p *program) putImage(name string, img *draw.Image) {
	images := render.Images(p.files.store)
	if p.Mode == bind.Ticking {
		images.Put(name, img)
		return
	}
	if p.Mode == bind.Loading {
		p.declared[name] = assetDeclaration{place: p.here(), made: true, drawn: true}
		p.assets[name] = p.files.store.ID(name)
	}
	if p.madeByTick(name) { // a reload keeps what ticks have done
		return
	}
	// An image of the same kind is kept, so that it stays on the GPU, and a target keeps its picture.
	old, err := images.Load(name)
	switch {
	case err != nil || old.IsTarget() != img.IsTarget() || old.Size() != img.Size():
		images.Declare(name, img)
	case !img.IsTarget():
		old.Replace(img.Pixels())
	}
}

func (p *program) readPixels(img *image.NRGBA, pixels vm.Value) error {
	width := img.Rect.Dx()
	count := len(img.Pix) / 4
	switch {
	case pixels.IsString():
		bytes := p.Text(pixels)
		if len(bytes) != len(img.Pix) {
			return fmt.Errorf("%d pixels take %d bytes, and the string has %d", count, len(img.Pix), len(bytes))
		}
		copy(img.Pix, bytes)
		return nil
	case pixels.IsFunction():
	case !pixels.IsTable():
		return bind.Wanted("a list of colours, a function or a string", pixels)
	case p.Len(pixels) != count:
		return fmt.Errorf("the image has %d pixels, and the list %d colours", count, p.Len(pixels))
	}
	for i := range count {
		var v vm.Value
		if pixels.IsFunction() {
			v = p.VM.Call(pixels, vm.Int(i%width), vm.Int(i/width))
		} else {
			v = p.VM.Get(pixels, vm.Int(i+1))
		}
		var color draw.Color
		if v != vm.False {
			if err := p.readColor(v, &color); err != nil {
				return bind.Within("pixel "+strconv.Itoa(i%width)+", "+strconv.Itoa(i/width), err)
			}
		}
		out := img.Pix[4*i:]
		out[0], out[1], out[2], out[3] = color.Channels()
	}
	return nil
}
