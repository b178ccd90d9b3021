package imagefile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
)

// Upright returns the image that was decoded from file as viewers show it: turned and
// mirrored as a JPEG's EXIF orientation says. Any other is returned as it is.
func Upright(stored image.Image, file []byte) image.Image {
	orientation := orientationOf(exifOf(file))
	if orientation < 2 || orientation > 8 {
		return stored
	}
	// From 5 up, the stored rows are the picture's columns.
	transposed := orientation >= 5
	mirrorX := orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7
	mirrorY := orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8

	from := stored.Bounds()
	size := from.Size()
	if transposed {
		size = image.Pt(size.Y, size.X)
	}
	shown := image.NewRGBA(image.Rectangle{Max: size})
	row := image.NewRGBA(image.Rect(0, 0, from.Dx(), 1))
	for y := range from.Dy() {
		draw.Draw(row, row.Rect, stored, from.Min.Add(image.Pt(0, y)), draw.Src)
		for x := range from.Dx() {
			to := image.Pt(x, y)
			if transposed {
				to = image.Pt(y, x)
			}
			if mirrorX {
				to.X = size.X - 1 - to.X
			}
			if mirrorY {
				to.Y = size.Y - 1 - to.Y
			}
			copy(shown.Pix[shown.PixOffset(to.X, to.Y):], row.Pix[4*x:4*x+4])
		}
	}
	return shown
}

// exifOf returns the TIFF structure in a JPEG's EXIF segment, or nil.
func exifOf(file []byte) []byte {
	const app1, startOfScan = 0xe1, 0xda
	rest, isJPEG := bytes.CutPrefix(file, []byte("\xff\xd8"))
	// A segment is 0xff, a marker, and a length that counts its own two bytes.
	for isJPEG && len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan {
		if rest[1] == 0xff { // padding
			rest = rest[1:]
			continue
		}
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			return nil
		}
		if tiff, ok := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00")); ok && rest[1] == app1 {
			return tiff
		}
		rest = rest[end:]
	}
	return nil
}

// orientationOf returns the orientation in the first directory of a TIFF structure, or 0.
func orientationOf(tiff []byte) uint16 {
	const orientationTag, entrySize = 0x112, 12
	if len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	// The directory is a count, then entries: a tag, a type, a count, and at byte 8 the value.
	directory := tiff[min(int64(order.Uint32(tiff[4:])), int64(len(tiff))):]
	if len(directory) < 2 {
		return 0
	}
	for i := range min(int(order.Uint16(directory)), (len(directory)-2)/entrySize) {
		if entry := directory[2+i*entrySize:]; order.Uint16(entry) == orientationTag {
			return order.Uint16(entry[8:])
		}
	}
	return 0
}
