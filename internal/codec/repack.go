package codec

import "encoding/binary"

// The decoding library gets the size of some padded packets at 22.05 kHz wrong by
// a byte, which garbles the sound, and it does not know MPEG 2.5. So such files
// are cut anew into unpadded MPEG 2 packets of the highest bit rate. The coded
// sound is not touched.
//
// A packet is a header, side information, and a share of one stream of main
// data. Its side information says how far back in that stream its own data
// begins, up to 255 bytes, and how many bits it has.

// lowHeader is the header of a layer III packet of MPEG 2 or 2.5.
type lowHeader uint32

func (h lowHeader) valid() bool {
	bitRate := h >> 12 & 15
	return h&0xffee0000 == 0xffe20000 && bitRate != 0 && bitRate != 15 && h>>10&3 != 3
}

func (h lowHeader) rate() int {
	return [...]int{11025, 12000, 8000, 0}[h>>10&3] << (h >> 20 & 1)
}

func (h lowHeader) size() int {
	kilobits := [...]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0}[h>>12&15]
	return 72_000*kilobits/h.rate() + int(h>>9&1)
}

func (h lowHeader) channels() int { return 2 - int(h>>6&3)/3 }

// sideStart allows for a checksum after the header.
func (h lowHeader) sideStart() int { return 6 - 2*int(h>>16&1) }

func (h lowHeader) sideSize() int { return 1 + 8*h.channels() }

// roomy returns the header of the new packet. 11.025 and 12 kHz have the same
// frequency bands as 16 kHz, so they can be decoded as that.
func (h lowHeader) roomy() lowHeader {
	rate := h >> 10 & 3
	if h.rate() < 16000 {
		rate = 2
	}
	return 0xfff3e000 | rate<<10 | h&0xff
}

// repack returns the packets cut anew. It skips what is not a packet.
func repack(data []byte) []byte {
	var oldMain, newMain []byte
	var heads [][]byte // header and side information
	room := 0          // for main data, in the new packets so far
	for len(data) >= 4 {
		h := lowHeader(binary.BigEndian.Uint32(data))
		if !h.valid() || h.size() > len(data) || h.size() < h.sideStart()+h.sideSize() {
			data = data[1:]
			continue
		}
		side := data[h.sideStart():][:h.sideSize()]
		begin := len(oldMain) - int(side[0])
		oldMain, data = append(oldMain, data[h.sideStart()+len(side):h.size()]...), data[h.size():]

		head := append(binary.BigEndian.AppendUint32(nil, uint32(h.roomy())), side...)
		newMain = append(newMain, make([]byte, max(0, room-255-len(newMain)))...)
		head[4] = byte(room - len(newMain))
		room += h.roomy().size() - len(head)
		if size := mainSize(side, h.channels()); begin >= 0 && begin+size <= len(oldMain) && len(newMain)+size <= room {
			newMain = append(newMain, oldMain[begin:begin+size]...)
		} else {
			clear(head[5:]) // its data is lost, so make it silent
		}
		heads = append(heads, head)
	}
	newMain = append(newMain, make([]byte, room-len(newMain))...)
	var packets []byte
	for _, head := range heads {
		share := lowHeader(binary.BigEndian.Uint32(head)).size() - len(head)
		packets, newMain = append(append(packets, head...), newMain[:share]...), newMain[share:]
	}
	return packets
}

// mainSize returns the bytes of main data that side information asks for.
func mainSize(side []byte, channels int) int {
	bits := 0
	for c := range channels {
		at := 8 + channels + 63*c
		bits += int(binary.BigEndian.Uint32(side[at/8:]) << (at % 8) >> 20)
	}
	return (bits + 7) / 8
}
