package imagefile_test

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"strings"
	"testing"

	"golang.org/x/image/bmp"

	"github.com/shoal/shoal/internal/imagefile"
)

// These are 16 x 16 pixels of one colour, written by libwebp.
const (
	lossyWebP = "\x52\x49\x46\x46\x40\x00\x00\x00\x57\x45\x42\x50\x56\x50\x38\x20\x34\x00\x00\x00\x10\x02\x00\x9d\x01\x2a\x10\x00\x10\x00\x00\x80" +
		"\x08\x25\xa0\x02\x74\xba\x01\xf8\x01\xfa\x00\x03\xc8\x00\xfe\xfc\x5e\x67\xff\xd5\x62\x1f\x23\x04\x3f\xeb\x28\xbf\xfe\x88\x95\x9c" +
		"\x70\x5d\xff\xff\x43\xa0\x00\x00"
	losslessWebP = "\x52\x49\x46\x46\x1e\x00\x00\x00\x57\x45\x42\x50\x56\x50\x38\x4c\x11\x00\x00\x00\x2f\x0f\xc0\x03\x00\x07\x50\x8a\xc2\x57\xa1\xff" +
		"\x81\x88\xe8\x7f\x00\x00"
)

func TestWebPGIFAndBMP(t *testing.T) {
	want := color.NRGBA{R: 240, G: 20, B: 10, A: 255}
	var asGIF, asBMP bytes.Buffer
	palette := color.Palette{want}
	part := image.NewPaletted(image.Rect(4, 4, 12, 12), palette)
	_ = gif.EncodeAll(&asGIF, &gif.GIF{Image: []*image.Paletted{part}, Delay: []int{0}, Config: image.Config{ColorModel: palette, Width: 16, Height: 16}})
	_ = bmp.Encode(&asBMP, image.NewPaletted(image.Rect(0, 0, 16, 16), palette))
	for _, c := range [][2]string{{"WebP", lossyWebP}, {"WebP", losslessWebP}, {"GIF", asGIF.String()}, {"BMP", asBMP.String()}} {
		kind, data := c[0], []byte(c[1])
		img, err := imagefile.Decode(data)
		if err != nil {
			t.Fatal(kind, err)
		}
		got := color.NRGBAModel.Convert(img.At(8, 8)).(color.NRGBA)
		near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 3 }
		if img.Bounds() != image.Rect(0, 0, 16, 16) || !near(got.R, want.R) || !near(got.G, want.G) || !near(got.B, want.B) {
			t.Errorf("%s: %v in %v", kind, got, img.Bounds())
		}
		if _, err := imagefile.Decode(data[:len(data)*2/3]); err == nil || !strings.HasPrefix(err.Error(), "the "+kind+" image is") {
			t.Errorf("a part of a %s gave %v", kind, err)
		}
	}
	for want, data := range map[string]string{
		"the image is 65535 x 65535 px": "GIF89a\xff\xff\xff\xff\x00\x00\x00",
		"is an animated WebP":           "RIFF\x00\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x02\x00",
		"is a TIFF image, not":          "II*\x00\x00",
	} {
		if _, err := imagefile.Decode([]byte(data)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
