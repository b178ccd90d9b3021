package kage

import (
	"encoding/binary"
	"math"
)

// op is an operation on words of 32 bits. A word is a float, an int, or a bool, which has
// all bits set or none. Each gives the same result on every CPU, but for the bits of a NaN.
type op uint8

const (
	opConstant op = iota
	opUniform
	opPixel // a coordinate of the pixel's centre

	opAdd
	opSub
	opMul
	opDiv
	opMin
	opMax
	opLess
	opAtMost
	opEqual
	opIntAdd
	opIntSub
	opIntMul
	opIntDiv
	opIntGreater
	opIntEqual
	opShiftLeft
	opShiftRight
	opAnd
	opOr
	opXor

	opFloor
	opSqrt
	opToInt
	opToFloat
	opTexel // the bytes of an image's pixel, by its index

	opSelect
)

// operands returns how many operands o takes.
func (o op) operands() int {
	switch {
	case o < opAdd:
		return 0
	case o < opFloor:
		return 2
	case o < opSelect:
		return 1
	}
	return 3
}

func float(word uint32) float32 { return math.Float32frombits(word) }
func word(x float32) uint32     { return math.Float32bits(x) }

func mask(truth bool) uint32 {
	if truth {
		return math.MaxUint32
	}
	return 0
}

// applyOnce returns the result of o for one set of operands.
func (o op) applyOnce(a, b, c uint32) uint32 {
	words := [4]uint32{0, a, b, c}
	o.apply(words[0:1], words[1:2], words[2:3], words[3:4])
	return words[0]
}

// apply sets each word of out from the same place in a, b and c. It is the twin of the
// kernels, and gives the same bits.
func (o op) apply(out, a, b, c []uint32) {
	a = a[:len(out)]
	b = b[:len(out)]
	switch o {
	case opAdd:
		for i := range out {
			out[i] = word(float(a[i]) + float(b[i]))
		}
	case opSub:
		for i := range out {
			out[i] = word(float(a[i]) - float(b[i]))
		}
	case opMul:
		for i := range out {
			out[i] = word(float(a[i]) * float(b[i]))
		}
	case opDiv:
		for i := range out {
			out[i] = word(float(a[i]) / float(b[i]))
		}
	case opMin:
		for i := range out {
			out[i] = choose(mask(float(a[i]) < float(b[i])), a[i], b[i])
		}
	case opMax:
		for i := range out {
			out[i] = choose(mask(float(a[i]) > float(b[i])), a[i], b[i])
		}
	case opLess:
		for i := range out {
			out[i] = mask(float(a[i]) < float(b[i]))
		}
	case opAtMost:
		for i := range out {
			out[i] = mask(float(a[i]) <= float(b[i]))
		}
	case opEqual:
		for i := range out {
			out[i] = mask(float(a[i]) == float(b[i]))
		}
	case opFloor:
		for i := range out {
			out[i] = word(float32(math.Floor(float64(float(a[i])))))
		}
	case opSqrt:
		for i := range out {
			out[i] = word(float32(math.Sqrt(float64(float(a[i])))))
		}
	case opToInt:
		for i := range out {
			out[i] = truncate(float(a[i]))
		}
	case opSelect:
		for i := range out {
			out[i] = choose(a[i], b[i], c[i])
		}
	default:
		o.applyToInts(out, a, b)
	}
}

func (o op) applyToInts(out, a, b []uint32) {
	a = a[:len(out)]
	b = b[:len(out)]
	switch o {
	case opIntAdd:
		for i := range out {
			out[i] = a[i] + b[i]
		}
	case opIntSub:
		for i := range out {
			out[i] = a[i] - b[i]
		}
	case opIntMul:
		for i := range out {
			out[i] = a[i] * b[i]
		}
	case opIntDiv:
		for i := range out {
			out[i] = quotient(int32(a[i]), int32(b[i]))
		}
	case opIntGreater:
		for i := range out {
			out[i] = mask(int32(a[i]) > int32(b[i]))
		}
	case opIntEqual:
		for i := range out {
			out[i] = mask(a[i] == b[i])
		}
	case opShiftLeft:
		for i := range out {
			out[i] = a[i] << b[i]
		}
	case opShiftRight:
		for i := range out {
			out[i] = uint32(int32(a[i]) >> b[i])
		}
	case opAnd:
		for i := range out {
			out[i] = a[i] & b[i]
		}
	case opOr:
		for i := range out {
			out[i] = a[i] | b[i]
		}
	case opXor:
		for i := range out {
			out[i] = a[i] ^ b[i]
		}
	case opToFloat:
		for i := range out {
			out[i] = word(float32(int32(a[i])))
		}
	}
}

func choose(condition, yes, no uint32) uint32 { return yes&condition | no&^condition }

// truncate gives the least int for a float that no int can hold, as x86 does.
func truncate(x float32) uint32 {
	if x > math.MinInt32 && x < -math.MinInt32 {
		return uint32(int32(x))
	}
	return 1 << 31
}

// quotient gives 0 for a division by 0, where a GPU may give anything.
func quotient(a, b int32) uint32 {
	if b == 0 {
		return 0
	}
	return uint32(a / b)
}

// gather is opTexel. An index outside the image reads as transparent.
func gather(out, indexes []uint32, pix []byte) {
	for i, index := range indexes[:len(out)] {
		out[i] = 0
		if at := 4 * uint64(index); at+4 <= uint64(len(pix)) {
			out[i] = binary.LittleEndian.Uint32(pix[at:])
		}
	}
}
