package codec

import (
	"encoding/binary"
	"slices"
)

// An MP3 file is a run of packets: a header, side information, and a share of one
// stream of main data. The side information says how far back in that stream the
// packet's own data begins, and has a part for each channel of each granule.

// header is that of a layer III packet.
type header uint32

func (h header) valid() bool {
	bitRate := h >> 12 & 15
	return h&0xffe60000 == 0xffe20000 && h>>19&3 != 1 && bitRate != 0 && bitRate != 15 && h>>10&3 != 3
}

// granules is 2 for MPEG 1, and 1 for MPEG 2 and 2.5.
func (h header) granules() int { return 1 + int(h>>19&1) }

func (h header) rate() int {
	return [...]int{11025, 12000, 8000, 0}[h>>10&3] << (h>>20&1 + h>>19&1)
}

func (h header) size() int {
	kilobits := [...][16]int{
		{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
		{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
	}[h.granules()-1][h>>12&15]
	return 72_000*h.granules()*kilobits/h.rate() + int(h>>9&1)
}

func (h header) channels() int { return 2 - int(h>>6&3)/3 }

// midSide reports whether the channels are a sum and a difference, with no intensity stereo.
func (h header) midSide() bool { return h>>4&15 == 0b0110 }

// sideStart allows for a checksum after the header.
func (h header) sideStart() int { return 6 - 2*int(h>>16&1) }

func (h header) sideSize() int { return [...][2]int{{9, 17}, {17, 32}}[h.granules()-1][h.channels()-1] }

// backBits is the width of the number that says how far back the main data begins.
func (h header) backBits() int { return 7 + h.granules() }

// part locates the fields of one channel of one granule, in bits of the side information.
type part struct{ length, blockType, quadTable int }

const lengthBits = 12

func (h header) part(i int) part {
	size := 63
	if h.granules() == 2 {
		size = 59
	}
	end := 8*h.sideSize() - size*(h.parts()-1-i)
	return part{length: end - size, blockType: end - 24 - h.granules(), quadTable: end - 1}
}

func (h header) parts() int { return h.granules() * h.channels() }

// packet has its own main data in one piece.
type packet struct {
	header
	side, main bits
}

// bits is bytes that are read from the highest bit of the first.
type bits []byte

func (b bits) get(at, n int) (value int) {
	for i := at; i < at+n; i++ {
		value = value<<1 | int(b[i/8]>>(7-i%8)&1)
	}
	return value
}

func (b bits) set(at, n, value int) {
	for i := at + n - 1; i >= at; i, value = i-1, value>>1 {
		b[i/8] = b[i/8]&^(0x80>>(i%8)) | byte(value&1)<<(7-i%8)
	}
}

// splitPackets skips what is not a packet at the rate of the first. One whose main
// data is lost becomes silent.
func splitPackets(data []byte, rate int) (packets []packet) {
	stream := make([]byte, 0, len(data))
	for len(data) >= 4 {
		h := header(binary.BigEndian.Uint32(data))
		if !h.valid() || h.rate() != rate || h.size() > len(data) || h.size() < h.sideStart()+h.sideSize() {
			data = data[1:]
			continue
		}
		p := packet{header: h, side: slices.Clone(data[h.sideStart():][:h.sideSize()])}
		begin, length := len(stream)-p.side.get(0, h.backBits()), 0
		stream, data = append(stream, data[h.sideStart()+h.sideSize():h.size()]...), data[h.size():]
		for i := range h.parts() {
			length += p.side.get(h.part(i).length, lengthBits)
		}
		if end := begin + (length+7)/8; begin >= 0 && end <= len(stream) {
			p.main = stream[begin:end]
		} else {
			clear(p.side)
		}
		packets = append(packets, p)
	}
	return packets
}
