package render_test

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// shader declares a shader that returns an expression.
func (s scene) shader(expression string) asset.ID {
	s.t.Helper()
	shader, err := draw.NewShader("test.kage", "package main\nvar Time, Red float\nfunc Fragment(dst vec4, src vec2, tint, values vec4) vec4 { return "+expression+" }")
	if err != nil {
		s.t.Fatal(err)
	}
	return render.Shaders(ecs.ResourceOf[asset.Store](s.w)).Declare(expression, shader)
}

func TestUniformsAreEqualInAnyOrder(t *testing.T) {
	var none render.Uniforms
	a := none.With("B", 1, 2.5).With("A", 0.1).With("C", 7).With("C")
	b := none.With("A", 3).With("B", 1, 2.5).With("A", 0.1)
	if a != b || a.String() != "A=0.1 B=1,2.5" || fmt.Sprint(a.AppendNumbers(nil, "B")) != "[1 2.5]" || none.With("A", 1).With("A") != none {
		t.Errorf("they are %q and %q", a, b)
	}
}

// Each sprite is one pixel, whose colour a plain model can tell.
func TestEachOfACrowdKeepsItsOwnMaterialAndValues(t *testing.T) {
	for _, mixed := range []bool{false, true} {
		const width, height = 100, 100
		s := newScene(t, render.Display{Width: width, Height: height})
		shader := s.shader("vec4(Red, values.xy, 1)")
		rand := geom.NewRand(1)
		var want strings.Builder
		for i := range width * height {
			sprite := render.Sprite{Src: xywh(0, 0, 1, 1), Tint: pureGreen, Screen: i >= 9000}
			kind := rand.IntN(2)
			if mixed {
				sprite.Layer = int16(rand.IntN(3))
				kind = rand.IntN(6)
			}
			sprite.Hidden = kind == 5
			e := s.sprite(xy(float32(i%width)+0.5, float32(i/width)+0.5), sprite)
			switch kind {
			case 0, 1, 5:
				give(s, e, render.Material{Shader: shader, Values: draw.Values{X: float32(kind), Y: float32(1 - kind)}})
			case 2:
				give(s, e, render.Material{Shader: shader, Uniforms: render.Uniforms{}.With("Red", 1)})
			case 3:
				give(s, e, render.SpriteEffects{Flash: 1, FlashColor: pureBlue})
			}
			want.WriteByte("bgrbg."[kind])
			if i%width == width-1 {
				want.WriteByte(' ')
			}
		}
		s.shows(strings.TrimSpace(want.String()))
		materials := map[*draw.Material]bool{}
		for b := range s.List().Batches() {
			materials[b.Material] = true
		}
		if !mixed && len(materials) != 2 {
			t.Errorf("there are %d materials, counting none", len(materials))
		}
	}
}

func TestSpriteEffects(t *testing.T) {
	s := newScene(t, render.Display{Width: 4, Height: 4})
	e := s.sprite(xy(2, 2), render.Sprite{Image: s.flag()})
	palette := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	for i, c := range []draw.Color{pureRed, pureGreen, pureBlue, pureRed} {
		palette.Set(i%2, i/2, c)
	}
	for _, c := range []struct {
		effects render.SpriteEffects
		want    string
	}{
		{render.SpriteEffects{}, ".... .rg. .b.. ...."},
		{render.SpriteEffects{Flash: 1, FlashColor: pureGreen}, ".... .gg. .g.. ...."},
		{render.SpriteEffects{Dissolve: 1}, ".... .... .... ...."},
		{render.SpriteEffects{Outline: 1, OutlineColor: pureRed}, "rrrr rrgr rbrr rrr."},
		{render.SpriteEffects{Palette: s.put("palette", draw.ImageOf(palette)), PaletteRow: 1}, ".... .br. .b.. ...."},
	} {
		give(s, e, c.effects)
		s.shows(c.want)
	}
	give(s, e, render.SpriteEffects{Outline: 1, OutlineColor: pureRed})
	give(s, e, motion.Position{X: 5, Y: 2}) // only its outline is in view
	s.shows("...r ...r ...r ...r")
}

func TestEffectsApplyToTheirCameraOrTheScreenInOrder(t *testing.T) {
	s := newScene(t, render.Display{Width: 3, Height: 1})
	rotate := render.PostEffect{Material: render.Material{Shader: s.shader("imageSrc0At(src).brga")}}
	left := s.camera(render.Camera{Viewport: xywh(0, 0, 1.0/3, 1), Background: pureRed})
	s.camera(render.Camera{Viewport: xywh(1.0/3, 0, 1.0/3, 1), Background: pureRed})
	s.sprite(xy(2.5, 0.5), render.Sprite{Src: xywh(0, 0, 1, 1), Tint: pureRed, Screen: true})
	give(s, left, rotate)
	s.shows("grr")
	ecs.Spawn(s.w, rotate)
	s.shows("bgg")

	child := ecs.Spawn(s.w, render.PostEffect{Material: render.Material{Shader: s.shader("vec4(0, 0, 1, 1)")}})
	ecs.TreeOf(s.w).Attach(child, left)
	s.shows("rgg")
	ecs.StoreOf[render.PostEffect](s.w).Get(child).Order = -1
	s.shows("ggg")
}

func TestACamerasEffectsLeaveWhatIsUnderIt(t *testing.T) {
	s := newScene(t, render.Display{Width: 2, Height: 1, Background: pureRed})
	ecs.Spawn(s.w, render.Camera{}, render.PostEffect{Material: render.Material{Shader: s.shader("imageSrc0At(src).brga")}})
	s.shows("gg")
	s.AddPass(render.Pass{Name: "sky", Before: []string{render.WorldPass}, Draw: func(l *draw.List) { l.Rect(xywh(0, 0, 1, 1), draw.Fill(pureBlue)) }})
	s.shows("br")
}

func TestEffectsKeepAnEvenPictureAtAnySize(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {7, 3}, {5000, 2}} {
		s := newScene(t, render.Display{Width: size.X, Height: size.Y, Background: pureBlue})
		ecs.Spawn(s.w, render.Camera{}, render.Blur{Radius: 1e9}, render.Bloom{}, render.ShockWave{Radius: 2})
		s.shows(strings.TrimSpace(strings.Repeat(strings.Repeat("b", size.X)+" ", size.Y)))
	}
}

func TestTimeCountsTheSecondsOfPlay(t *testing.T) {
	s := newScene(t, render.Display{Width: 1, Height: 1})
	give(s, s.sprite(xy(0.5, 0.5), render.Sprite{Src: xywh(0, 0, 1, 1)}), render.Material{Shader: s.shader("vec4(step(0.5, Time), 0, 0, 1)")})
	for _, want := range []string{".", "r"} {
		if err := s.Step(20); err != nil {
			t.Fatal(err)
		}
		s.shows(want)
	}
}

func TestBadFilesOfEffectsAreNamed(t *testing.T) {
	for want, component := range map[string]func(s scene) any{
		"gone.kage: file not found": func(s scene) any {
			return render.Material{Shader: ecs.ResourceOf[asset.Store](s.w).ID("gone.kage")}
		},
		"flag: a look-up image is a row of n squares": func(s scene) any { return render.ColorGrade{Table: s.flag()} },
		"wide: a palette has a colour in each column": func(s scene) any {
			return render.SpriteEffects{Palette: s.put("wide", draw.NewImage(257, 2))}
		},
	} {
		s := newScene(t, render.Display{Width: 4, Height: 4})
		e := s.sprite(xy(2, 2), render.Sprite{Image: s.flag()})
		switch c := component(s).(type) {
		case render.Material:
			give(s, e, c)
		case render.ColorGrade:
			give(s, e, c)
		case render.SpriteEffects:
			give(s, e, c)
		}
		if _, err := render.Screenshot(s.App); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestShadedFramesDoNotAllocate(t *testing.T) {
	s := newScene(t, render.Display{Width: 64, Height: 64})
	shader := s.shader("vec4(Red)")
	for i := range 20 {
		give(s, s.sprite(xy(9, 9), render.Sprite{Image: s.flag()}), render.Material{Shader: shader, Uniforms: render.Uniforms{}.With("Red", float32(i))})
		give(s, s.sprite(xy(9, 9), render.Sprite{Image: s.flag()}), render.SpriteEffects{Flash: 1})
	}
	ecs.Spawn(s.w, render.Bloom{}, render.CRT{}, render.Vignette{})
	frame := func() {
		s.frame(time.Second / 60)
		if err := s.Draw(); err != nil {
			t.Fatal(err)
		}
	}
	for range 5 {
		frame()
	}
	if n := testing.AllocsPerRun(10, frame); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}
