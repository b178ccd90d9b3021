package codec

import (
	"encoding/binary"
	"slices"
)

// An MP3 file is a run of packets (the standard calls them frames; here a frame is one
// stereo sample). Each has a header, side information, and a share of one stream of main
// data, the bit reservoir. The side information says how far back in that stream the
// packet's own data begins, and has a part for each channel of each granule.

// header is that of a layer III packet. Its bits, from the highest:
//
//	31-21 sync    20-19 version  18-17 layer  16 no checksum  15-12 bit rate
//	11-10 sample rate  9 padding  8 private  7-6 channel mode  5-4 mode extension
type header uint32

func (h header) valid() bool {
	bitRate := h >> 12 & 15
	isLayer3 := h&0xffe60000 == 0xffe20000
	reserved := h>>19&3 == 1 || h>>10&3 == 3 // the version, or the sample rate
	return isLayer3 && !reserved && bitRate != 0 && bitRate != 15
}

// granules is 2 for MPEG 1, and 1 for MPEG 2 and 2.5.
func (h header) granules() int { return 1 + int(h>>19&1) }

// frames returns how many a packet decodes to.
func (h header) frames() int { return 576 * h.granules() }

// rate returns the sample rate. Those of MPEG 2.5 double for MPEG 2, and again for MPEG 1.
func (h header) rate() int {
	return [...]int{11025, 12000, 8000, 0}[h>>10&3] << (h>>20&1 + h>>19&1)
}

// size returns the length of the packet in bytes.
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

// backBits is the width of main_data_begin, which says how far back the main data begins.
func (h header) backBits() int { return 7 + h.granules() }

// part locates the fields of one channel of one granule, in bits of the side information.
type part struct{ length, blockType, quadTable int }

const lengthBits = 12

func (h header) part(i int) part {
	size := 63 // bits in a part; the parts end the side information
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

// bits is a big-endian bit string.
type bits []byte

func (b bits) get(at, n int) (value int) {
	for i := at; i < at+n; i++ {
		value = value<<1 | int(b[i/8]>>(7-i%8)&1)
	}
	return value
}

func (b bits) set(at, n, value int) {
	for i := at + n - 1; i >= at; i-- {
		b[i/8] = b[i/8]&^(0x80>>(i%8)) | byte(value&1)<<(7-i%8)
		value >>= 1
	}
}

// rawPacket is a whole packet as it is in a file.
type rawPacket []byte

func (p rawPacket) header() header { return header(binary.BigEndian.Uint32(p)) }

func (p rawPacket) side() bits { return bits(p[p.header().sideStart():][:p.header().sideSize()]) }

// packetAt returns the packet that data begins with, or nil.
func packetAt(data []byte) rawPacket {
	if len(data) < 4 {
		return nil
	}
	h := rawPacket(data).header()
	if !h.valid() || h.size() > len(data) || h.size() < h.sideStart()+h.sideSize() {
		return nil
	}
	return data[:h.size()]
}

// scanPackets finds the packets of a file, among tags and anything else.
func scanPackets(data []byte) (packets []rawPacket) {
	rate := 0 // of the packet just before, or 0 if something else is there
	for len(data) > 0 {
		if n := tagSize(data); n > 0 {
			data = data[n:]
			rate = 0
			continue
		}
		// Any bytes may look like a header, so a packet counts only beside one of its kind.
		p := packetAt(data)
		if p == nil || p.header().rate() != rate && !mayFollow(p, data[len(p):]) {
			data = data[1:]
			rate = 0
			continue
		}
		packets = append(packets, p)
		rate = p.header().rate()
		data = data[len(p):]
	}
	return packets
}

// mayFollow reports whether rest is what comes after a true packet.
func mayFollow(p rawPacket, rest []byte) bool {
	if len(rest) < 4 || tagSize(rest) > 0 {
		return true
	}
	next := rawPacket(rest).header()
	return next.valid() && next.rate() == p.header().rate()
}

// unpack gives each packet its own main data. One whose data is lost becomes silent.
func unpack(raw []rawPacket) (packets []packet) {
	size := 0
	for _, r := range raw {
		size += len(r)
	}
	stream := make([]byte, 0, size)
	for _, r := range raw {
		h := r.header()
		p := packet{header: h, side: slices.Clone(r.side())}
		// Add the packet's share to the reservoir, then cut the packet's own data out of it.
		begin := len(stream) - p.side.get(0, h.backBits())
		length := 0
		stream = append(stream, r[h.sideStart()+h.sideSize():]...)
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
