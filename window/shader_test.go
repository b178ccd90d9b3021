//go:build !headless && linux

package window

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool/kagegen"
)

func materialOf(t *testing.T, source string) *draw.Material {
	t.Helper()
	shader, err := draw.NewShader("test.kage", source)
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return draw.NewMaterial(shader)
}

func checkShaded(t *testing.T, g *gpu, l *draw.List, size image.Point) {
	t.Helper()
	checkAgree(t, g, l, size, 0.99)
	if err := g.materials.refused; err != nil {
		t.Error(err)
		g.materials.refused = nil
	}
}

func TestRenderersAgreeOnMaterials(t *testing.T) {
	if !onGPU(t) {
		return
	}
	var g *gpu
	duringFrame(func() { g = newGPU() })
	rand := geom.NewRand(1)
	small, wide := draw.ImageOf(noise(&rand, 16, 16)), draw.ImageOf(noise(&rand, 9000, 40))
	target := draw.NewTarget(100, 90)
	m := materialOf(t, `package main
const step, mix = 2, 3 // these hide built-in functions
var Shift vec2
var Count int
var On bool
func sum(a, b vec2) vec2 { return a + b }
func both(p vec2) (vec4, vec4) { return imageSrc0At(p), imageSrc0UnsafeAt(p + Shift*step) }
func mean(a, b vec4) vec4 { return (a + b) / 2 }
func Fragment(dst vec4,
	src vec2, color, values vec4) vec4 {
	if On && int(dst.x-imageDstOrigin().x)%(Count*mix) == 0 {
		discard()
	}
	c := mean(both(src))*color + values*imageSrc1At(src) + imageSrc2At(src)
	c.rg += imageSrc3AtFromSrc0Pos(dst.xy).rg/4 + sum(imageSrcRegionOnTexture())/200
	if !frontfacing() {
		c.b = dst.y / imageDstSize().y
	}
	return c
}`)
	for name, numbers := range map[string][]float32{"Shift": {1, -2}, "Count": {3}, "On": {1}} {
		if err := m.Set(name, numbers...); err != nil {
			t.Fatal(err)
		}
	}
	m.Images = [3]*draw.Image{draw.ImageOf(noise(&rand, 4, 3)), nil, target}
	for _, c := range []struct {
		name string
		draw func(*draw.List)
	}{
		{"blends, tints and filters", func(l *draw.List) { scatter(l, &rand, 200, small, small, nil) }},
		{"a target and a clip", func(l *draw.List) {
			l.Push()
			l.Target(target)
			l.Clear(0x80ff40ff)
			l.Material(m)
			l.Clip(box(11, 7, 70, 70))
			scatter(l, &rand, 100, small, target)
			l.Pop()
			l.Clip(box(21, 33, 200, 200))
			scatter(l, &rand, 100, small, target)
		}},
		{"values for each quad", func(l *draw.List) {
			var quads []draw.Quad
			var values []draw.Values
			for i := range 1500 {
				q := draw.QuadOf(small, box(2, 3, 6, 6), box(float32(i%40)*6.25, float32(i/40)*6.5, 6, 6))
				q.Blend = draw.Blend(i / 500)
				quads = append(quads, q)
				values = append(values, draw.Values{X: rand.Range(0, 1), Y: rand.Range(-1, 0), W: 0.2})
			}
			l.BorrowShaded(quads, values)
		}},
		{"triangles", func(l *draw.List) {
			for i := range 40 {
				tri := draw.Triangle{Image: []*draw.Image{small, nil}[i%2], Blend: draw.Blend(i % 3), Filter: draw.Filter(i / 2 % 2)}
				for c := range tri.Corners {
					tri.Corners[c] = draw.Vertex{Pos: rand.In(box(0, 0, 256, 256)), Src: rand.In(box(-4, -4, 24, 24)), Tint: draw.Color(rand.Uint64())}
				}
				l.Triangle(tri)
			}
		}},
		{"larger than a texture", func(l *draw.List) {
			l.Quad(draw.QuadOf(wide, box(4000, 0, 80, 30), box(0, 0, 240, 90)))
			l.Quad(draw.QuadOf(wide, box(8800, 0, 80, 30), box(0, 100, 240, 90)))
		}},
		{"a margin, and smooth extras", func(l *draw.List) {
			m.Margin = 1.5
			m.Filter = draw.Smooth
			scatter(l, &rand, 100, small, nil)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var l draw.List
			l.Clear(0x406080ff)
			l.Material(m)
			l.Values(draw.Values{X: 0.5, Z: 0.25})
			c.draw(&l)
			checkShaded(t, g, &l, image.Pt(256, 256))
		})
	}
}

func TestRenderersAgreeOnGeneratedShaders(t *testing.T) {
	if !onGPU(t) {
		return
	}
	var g *gpu
	duringFrame(func() { g = newGPU() })
	count := 40
	if testing.Short() {
		count = 15
	}
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rand := geom.NewRand(uint64(seed))
			source := kagegen.Generate(&rand)
			m := materialOf(t, source)
			for i := range m.Uniforms() {
				m.Uniforms()[i] = rand.Range(-2, 2)
			}
			var l draw.List
			l.Material(m)
			l.Quad(draw.QuadOf(draw.ImageOf(noise(&rand, 16, 16)), geom.Rect{}, box(0, 0, 64, 64)))
			checkShaded(t, g, &l, image.Pt(64, 64))
			if t.Failed() {
				t.Log(source)
			}
		})
	}
}

func TestRenderersAgreeOnEbitenginesExamples(t *testing.T) {
	if !onGPU(t) {
		return
	}
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/hajimehoshi/ebiten/v2").Output()
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(module)), "examples", "*", "*.go"))
	var g *gpu
	duringFrame(func() { g = newGPU() })
	rand := geom.NewRand(1)
	picture := func() *draw.Image { return draw.ImageOf(noise(&rand, 160, 120)) }
	found := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil || !strings.Contains(string(source), "\n//kage:unit pixels\n\n") || !strings.Contains(string(source), "//go:build ignore") {
			continue
		}
		found++
		t.Run(filepath.Base(file), func(t *testing.T) {
			m := materialOf(t, string(source))
			_ = m.Set("Time", 1.3) // not every example has these
			_ = m.Set("Cursor", 53.3, 41.7)
			m.Images = [3]*draw.Image{picture(), picture(), picture()}
			var l draw.List
			l.Material(m)
			l.Image(picture(), geom.Vec2{})
			checkShaded(t, g, &l, image.Pt(160, 120))
		})
	}
	if found < 9 {
		t.Errorf("only %d examples were found", found)
	}
}
