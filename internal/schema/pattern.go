package schema

import (
	"encoding/binary"
	"math"
)

// blockBytes is about how much is hashed at a time. With its pattern, a block
// fits the nearest cache. Changing it changes every hash.
const blockBytes = 8192

// pattern describes a block of values lane by lane, so that one vector pass can
// blank the padding and look for NaN in any type.
type pattern struct {
	t     *Type
	keep  []byte  // 0xff for each byte of data
	limit []int32 // for each four bytes, the largest value, sign apart, that is no NaN
	whole bool    // every byte is data
}

func newPattern(t *Type) *pattern {
	size := max(blockBytes/t.Size, 1) * t.Size
	p := &pattern{t: t, keep: make([]byte, size), limit: make([]int32, size/4), whole: t.data[0].size == t.Size}
	for i := range p.limit {
		p.limit[i] = math.MaxInt32
	}
	for at := uintptr(0); at < size; at += t.Size {
		for _, s := range t.data {
			for i := range s.size {
				p.keep[at+s.offset+i] = 0xff
			}
		}
		for _, s := range t.floats {
			if lane := (at + s.offset) / 4; s.size == 4 {
				p.limit[lane] = 0x7f800000
			} else {
				p.limit[lane+1] = 0x7fefffff // infinity too, which clean then leaves alone
			}
		}
	}
	return p
}

// clean returns src with no padding and one NaN for all. It uses scratch if that
// is not src already.
func (p *pattern) clean(scratch, src []byte) []byte {
	scratch = scratch[:len(src)]
	if !p.whole {
		mask(scratch, src, p.keep)
		src = scratch
	}
	if len(p.t.floats) == 0 || !exceeds(src, p.limit) {
		return src
	}
	copy(scratch, src)
	order := binary.LittleEndian
	for at := uintptr(0); at < uintptr(len(scratch)); at += p.t.Size {
		for _, s := range p.t.floats {
			switch b := scratch[at+s.offset:]; {
			case s.size == 4 && order.Uint32(b)&math.MaxInt32 > 0x7f800000:
				order.PutUint32(b, 0x7fc00000)
			case s.size == 8 && order.Uint64(b)&math.MaxInt64 > 0x7ff<<52:
				order.PutUint64(b, 0x7ff8<<48)
			}
		}
	}
	return scratch
}

// maskGo sets dst to src AND keep.
func maskGo(dst, src, keep []byte) {
	order := binary.LittleEndian
	i := 0
	for ; i+8 <= len(src); i += 8 {
		order.PutUint64(dst[i:], order.Uint64(src[i:])&order.Uint64(keep[i:]))
	}
	for ; i < len(src); i++ {
		dst[i] = src[i] & keep[i]
	}
}

// exceedsGo reports whether any four bytes of src, sign apart, are over their limit.
func exceedsGo(src []byte, limit []int32) bool {
	var under int32
	for i, bound := range limit[:len(src)/4] {
		under |= bound - int32(binary.LittleEndian.Uint32(src[4*i:])&math.MaxInt32)
	}
	return under < 0
}
