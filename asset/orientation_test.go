package asset_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os/exec"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/testtool"
)

func TestAJPEGIsTurnedAsImageMagickTurnsIt(t *testing.T) {
	stored := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range stored.Pix {
		stored.Pix[i] = uint8(i%24*3 + i/24*11)
	}
	var plain bytes.Buffer
	check(t, jpeg.Encode(&plain, stored, nil))
	for orientation := range uint16(8) {
		for mark, order := range map[string]binary.ByteOrder{"II": binary.LittleEndian, "MM": binary.BigEndian} {
			tiff, err := binary.Append([]byte(mark), order, struct {
				Magic              uint16
				Directory          uint32
				Entries, Tag, Type uint16
				Count              uint32
				Value, Rest        uint16
				Next               uint32
			}{42, 8, 1, 0x112, 3, 1, orientation + 1, 0, 0})
			check(t, err)
			file := slices.Concat([]byte{0xff, 0xd8, 0xff, 0xe1, 0, byte(8 + len(tiff))}, []byte("Exif\x00\x00"), tiff, plain.Bytes()[2:])
			convert := exec.Command(testtool.Need(t, "convert"), "jpeg:-", "-auto-orient", "png:-")
			convert.Stdin = bytes.NewReader(file)
			turned, err := convert.Output()
			check(t, err)
			want, err := png.Decode(bytes.NewReader(turned))
			check(t, err)
			got, err := asset.ReadImage(fstest.MapFS{"a.jpg": {Data: file}}, "a.jpg")
			check(t, err)
			if got.Bounds() != want.Bounds() {
				t.Fatalf("orientation %d: %v, want %v", orientation+1, got.Bounds(), want.Bounds())
			}
			grey := func(img image.Image, i int) int {
				return int(color.GrayModel.Convert(img.At(i%img.Bounds().Dx(), i/img.Bounds().Dx())).(color.Gray).Y)
			}
			for i := range stored.Pix {
				if d := grey(got, i) - grey(want, i); d < -2 || d > 2 {
					t.Fatalf("orientation %d, %s: pixel %d is off by %d", orientation+1, mark, i, d)
				}
			}
		}
	}
}
