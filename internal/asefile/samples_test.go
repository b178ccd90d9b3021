package asefile_test

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal/shoal/internal/asefile"
	"github.com/shoal/shoal/internal/testtool"
)

// Each picture is the editor's own export of the first frame, or of the frame that it numbers.
func TestEachAsepriteSampleMatchesItsPicture(t *testing.T) {
	documents, _ := filepath.Glob(filepath.Join(testtool.Samples(t, "aseprite", "asefile"), "*.aseprite"))
	compared := 0
	for _, name := range documents {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		frames, err := paintAll(data)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		stem := strings.TrimSuffix(name, ".aseprite")
		for i, got := range frames {
			want := readPNG(t, fmt.Sprintf("%s_%02d.png", stem, i+1))
			if want == nil && len(frames) == 1 {
				want = readPNG(t, stem+".png")
			}
			if want == nil {
				continue
			}
			compared++
			if n := differences(got, want); n > 0 {
				t.Errorf("%s, frame %d: %d pixels differ", filepath.Base(name), i+1, n)
			}
		}
	}
	if compared < 14 {
		t.Errorf("only %d pictures were compared", compared)
	}
}

func paintAll(data []byte) (frames []*image.NRGBA, err error) {
	f, err := asefile.Parse(data)
	if err != nil {
		return nil, err
	}
	painter := asefile.NewPainter(f)
	for i := range f.Frames {
		frames = append(frames, image.NewNRGBA(image.Rectangle{Max: f.Size}))
		if err := painter.Paint(frames[i], image.Point{}, i); err != nil {
			return nil, err
		}
	}
	return frames, nil
}

// readPNG returns nil if there is no such file.
func readPNG(t *testing.T, name string) image.Image {
	f, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	img, err := png.Decode(f)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func differences(got *image.NRGBA, want image.Image) (n int) {
	box := got.Rect.Union(want.Bounds())
	for y := range box.Dy() {
		for x := range box.Dx() {
			a, b := got.NRGBAAt(x, y), color.NRGBAModel.Convert(want.At(x, y)).(color.NRGBA)
			if a != b && (a.A != 0 || b.A != 0) {
				n++
			}
		}
	}
	return n
}
