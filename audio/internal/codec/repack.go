package codec

import (
	"encoding/binary"
	"slices"
)

// The decoding library has three faults, which rewriting a file's packets avoids.
// The coded sound stays the same.
//
//   - It does not know MPEG 2.5.
//   - It gets the size of some padded packets of MPEG 2 wrong by a byte.
//   - It turns mid and side into left and right only as far as the last coded line,
//     after it has moved the lines of a short block about within their band. Those
//     that went further stay as they were, which is a click at sharp attacks.

// rewritten returns a header that the library reads correctly, at a bit rate index from 1 to
// 14. 11.025 and 12 kHz have the same frequency bands as 16 kHz.
func (h header) rewritten(bitRate int) header {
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

const maxBitRate = 14

// capacity returns the bytes of main data that p holds at a bit rate.
func (p packet) capacity(bitRate int) int { return p.rewritten(bitRate).size() - 4 - len(p.side) }

// zeroPadded returns p with zero lines coded after each short block of mid or side,
// enough to reach the end of any band.
func (p packet) zeroPadded() packet {
	const quads, short = 50, 0b110 // the window is switched, to type 2
	if !p.midSide() {
		return p
	}
	// Find how many bits to add to each part.
	var more [4]int
	for i := range p.parts() {
		at := p.part(i)
		// Four zero lines are one set bit in the first table, and four in the second.
		n := quads * (1 + 3*p.side.get(at.quadTable, 1))
		length := p.side.get(at.length, lengthBits)
		isShort := p.side.get(at.blockType, 3) == short
		if isShort && length > 0 && length+n < 1<<lengthBits {
			more[i] = n
		}
	}
	if more == [4]int{} {
		return p
	}
	// Copy the parts into data that is all ones, leaving a gap after each.
	full := packet{p.header, slices.Clone(p.side), slices.Repeat(bits{0xff}, len(p.main)+2*quads)}
	from, to := 0, 0
	for i := range p.parts() {
		length := p.side.get(p.part(i).length, lengthBits)
		full.side.set(p.part(i).length, lengthBits, length+more[i])
		for bit := range length {
			full.main.set(to+bit, 1, p.main.get(from+bit, 1))
		}
		from += length
		to += length + more[i]
	}
	full.main = full.main[:(to+7)/8]
	return full
}

// repack returns a file of the packets, each at the lowest bit rate that will do.
func repack(packets []packet) []byte {
	// needs[i] is how much of packet i's data must go into those before it, for it and
	// all the rest to fit. At the top bit rate that may leave no room for padding.
	needs := make([]int, len(packets)+1)
	for i, p := range slices.Backward(packets) {
		needs[i] = min(max(len(p.main)+needs[i+1]-p.capacity(maxBitRate), 0), 1<<p.backBits()-1)
	}

	// Lay the main data end to end, and give each packet a bit rate.
	var stream []byte
	room := 0 // for main data, in the packets so far
	for i, p := range packets {
		// Leave a gap if the data would otherwise begin further back than the packet can say.
		gap := max(0, room-len(stream)-(1<<p.backBits()-1))
		stream = append(stream, make([]byte, gap)...)
		back := room - len(stream)
		bitRate := 1
		if full := p.zeroPadded(); len(full.main)+needs[i+1] <= back+p.capacity(maxBitRate) {
			p = full
		} else if len(p.main) > back+p.capacity(maxBitRate) {
			// It cannot fit at any bit rate, and becomes silent.
			p.main = nil
			p.side = make(bits, len(p.side))
		}
		for bitRate < maxBitRate && len(p.main)+needs[i+1] > back+p.capacity(bitRate) {
			bitRate++
		}
		p.side.set(0, p.backBits(), back)
		stream = append(stream, p.main...)
		room += p.capacity(bitRate)
		packets[i] = packet{header: p.rewritten(bitRate), side: p.side}
	}

	// Deal the stream out among the packets.
	stream = append(stream, make([]byte, room-len(stream))...)
	file := make([]byte, 0, room+36*len(packets))
	for _, p := range packets {
		share := p.size() - 4 - len(p.side)
		file = binary.BigEndian.AppendUint32(file, uint32(p.header))
		file = append(file, p.side...)
		file = append(file, stream[:share]...)
		stream = stream[share:]
	}
	return file
}
