package bmfont

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"strings"
)

// The kinds of block. Each block is its kind, its length in four bytes, and its records, all
// little-endian.
const (
	infoBlock = 1 + iota
	commonBlock
	pagesBlock
	charsBlock
	kerningBlock
)

const (
	binaryVersion = 3
	headerSize    = 5
)

type infoRecord struct {
	Size    int16
	_       [11]byte // flags, character set, stretch, supersampling, padding and spacing
	Outline uint8
}

type commonRecord struct {
	LineHeight, Base uint16
	_                [3]uint16 // the size and count of the pages
	Flags            uint8
	AlphaContent     uint8
}

// packedFlag is bit 7 of the flags. The format's manual numbers bits from the top in one
// place and from the bottom in another, and tools follow either.
const packedFlag = 0x81

type charRecord struct {
	ID                        int32
	X, Y, Width, Height       uint16
	XOffset, YOffset, Advance int16
	Page, Channel             uint8
}

type kerningRecord struct {
	First, Second int32
	Amount        int16
}

// readBinary reads what follows the magic.
func (b *builder) readBinary(data []byte) error {
	if len(data) == 0 {
		return errors.New("it is cut short")
	}
	if data[0] != binaryVersion {
		return fmt.Errorf("it is a binary BMFont of version %d, and only version %d is read", data[0], binaryVersion)
	}
	for data = data[1:]; len(data) > 0; {
		if len(data) < headerSize || int64(binary.LittleEndian.Uint32(data[1:])) > int64(len(data)-headerSize) {
			return fmt.Errorf("it is cut short, in block %d", data[0])
		}
		end := headerSize + int(binary.LittleEndian.Uint32(data[1:]))
		if err := b.readBlock(data[0], data[headerSize:end]); err != nil {
			return fmt.Errorf("block %d is damaged: %w", data[0], err)
		}
		data = data[end:]
	}
	return nil
}

func (b *builder) readBlock(kind byte, block []byte) error {
	switch kind {
	case infoBlock:
		var r infoRecord
		_, err := binary.Decode(block, binary.LittleEndian, &r)
		b.Size = int(r.Size)
		b.outline = int(r.Outline)
		return err
	case commonBlock:
		var r commonRecord
		_, err := binary.Decode(block, binary.LittleEndian, &r)
		b.LineHeight = int(r.LineHeight)
		b.Base = int(r.Base)
		b.Packed = r.Flags&packedFlag != 0
		b.alphaContent = int(r.AlphaContent)
		return err
	case pagesBlock:
		for file := range strings.SplitSeq(strings.TrimSuffix(string(block), "\x00"), "\x00") {
			if err := b.addPage(len(b.Pages), file); err != nil {
				return err
			}
		}
		return nil
	case charsBlock:
		return eachRecord(block, func(r charRecord) {
			corner := image.Pt(int(r.X), int(r.Y))
			b.addChar(r.ID, Char{
				Page:    int(r.Page),
				Channel: int(r.Channel),
				Src:     image.Rectangle{Min: corner, Max: corner.Add(image.Pt(int(r.Width), int(r.Height)))},
				Offset:  image.Pt(int(r.XOffset), int(r.YOffset)),
				Advance: int(r.Advance),
			})
		})
	case kerningBlock:
		return eachRecord(block, func(r kerningRecord) { b.Kerning[[2]rune{r.First, r.Second}] = int(r.Amount) })
	}
	return errors.New("the format has no block of that kind")
}

func eachRecord[T any](block []byte, visit func(T)) error {
	var r T
	for len(block) > 0 {
		size, err := binary.Decode(block, binary.LittleEndian, &r)
		if err != nil {
			return errors.New("it ends within a record")
		}
		visit(r)
		block = block[size:]
	}
	return nil
}
