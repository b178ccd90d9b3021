package codec

import (
	"encoding/binary"
	"slices"
)

// The decoding library has three faults, which cutting a file into new packets
// keeps clear of. The coded sound stays the same.
//
//   - It does not know MPEG 2.5.
//   - It gets the size of some padded packets of MPEG 2 wrong by a byte.
//   - It turns mid and side into left and right only as far as the last coded line,
//     after it has moved the lines of a short block about within their band. Those
//     that went further stay as they were, which is a click at sharp attacks.

// reworded returns a header that the library reads rightly, at a bit rate from 1 to
// 14. 11.025 and 12 kHz have the same frequency bands as 16 kHz.
func (h header) reworded(bitRate int) header {
	const sync, mpeg1, padded = 0xfff30000, 1 << 19, 1 << 9
	next := sync | header(bitRate)<<12 | h&0xfc
	switch {
	case h.granules() == 2:
		return next | mpeg1 | padded | h&(3<<10)
	case h.rate() < 16000:
		return next | 2<<10
	}
	return next | h&(3<<10)
}

const topBitRate = 14

// room returns the bytes of main data that p has at a bit rate.
func (p packet) room(bitRate int) int { return p.reworded(bitRate).size() - 4 - len(p.side) }

// filledOut returns p with zero lines coded after each short block of mid or side,
// enough to reach the end of any band.
func (p packet) filledOut() packet {
	const quads, short = 50, 0b110 // the window is switched, to type 2
	if !p.midSide() {
		return p
	}
	var more [4]int
	for i := range p.parts() {
		at := p.part(i)
		// Four zero lines are one set bit in the first table, and four in the second.
		n := quads * (1 + 3*p.side.get(at.quadTable, 1))
		if length := p.side.get(at.length, lengthBits); p.side.get(at.blockType, 3) == short && length > 0 && length+n < 1<<lengthBits {
			more[i] = n
		}
	}
	if more == [4]int{} {
		return p
	}
	full := packet{p.header, slices.Clone(p.side), slices.Repeat(bits{0xff}, len(p.main)+2*quads)}
	from, to := 0, 0
	for i := range p.parts() {
		length := p.side.get(p.part(i).length, lengthBits)
		full.side.set(p.part(i).length, lengthBits, length+more[i])
		for bit := range length {
			full.main.set(to+bit, 1, p.main.get(from+bit, 1))
		}
		from, to = from+length, to+length+more[i]
	}
	full.main = full.main[:(to+7)/8]
	return full
}

// repack returns a file of the packets, each at the least bit rate that will do.
func repack(packets []packet) []byte {
	// needs[i] is how much of packet i's data must go into those before it, for it and
	// all the rest to fit. At the top bit rate that may leave no room for filling out.
	needs := make([]int, len(packets)+1)
	for i, p := range slices.Backward(packets) {
		needs[i] = min(max(len(p.main)+needs[i+1]-p.room(topBitRate), 0), 1<<p.backBits()-1)
	}
	var stream []byte
	room := 0 // for main data, in the packets so far
	for i, p := range packets {
		stream = append(stream, make([]byte, max(0, room-len(stream)-(1<<p.backBits()-1)))...)
		back, bitRate := room-len(stream), 1
		if full := p.filledOut(); len(full.main)+needs[i+1] <= back+p.room(topBitRate) {
			p = full
		} else if len(p.main) > back+p.room(topBitRate) {
			p.main, p.side = nil, make(bits, len(p.side))
		}
		for bitRate < topBitRate && len(p.main)+needs[i+1] > back+p.room(bitRate) {
			bitRate++
		}
		p.side.set(0, p.backBits(), back)
		stream, room = append(stream, p.main...), room+p.room(bitRate)
		packets[i] = packet{header: p.reworded(bitRate), side: p.side}
	}
	stream = append(stream, make([]byte, room-len(stream))...)
	file := make([]byte, 0, room+36*len(packets))
	for _, p := range packets {
		share := p.size() - 4 - len(p.side)
		file = append(append(binary.BigEndian.AppendUint32(file, uint32(p.header)), p.side...), stream[:share]...)
		stream = stream[share:]
	}
	return file
}
