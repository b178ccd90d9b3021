package wire

import (
	"encoding/binary"
	"errors"
	"math"
)

// ErrMalformed is the fault of a message that does not follow the protocol.
var ErrMalformed = errors.New("a message is malformed")

// Reader takes values from the front of a message. After a fault it is empty, and
// gives zeros, so a caller checks Err once.
type Reader struct {
	Data []byte
	Err  error
}

// Fail marks the message as malformed.
func (r *Reader) Fail() { r.Data, r.Err = nil, ErrMalformed }

// End returns the fault, which it is to leave anything unread.
func (r *Reader) End() error {
	if len(r.Data) > 0 {
		r.Fail()
	}
	return r.Err
}

// Uint reads a varint.
func (r *Reader) Uint() uint64 {
	v, n := binary.Uvarint(r.Data)
	if n <= 0 {
		r.Fail()
		return 0
	}
	r.Data = r.Data[n:]
	return v
}

// UpTo reads a varint that may not be above most.
func (r *Reader) UpTo(most int) int {
	v := r.Uint()
	if most < 0 || v > uint64(most) {
		r.Fail()
		return 0
	}
	return int(v)
}

// Byte reads one byte.
func (r *Reader) Byte() byte {
	if len(r.Data) == 0 {
		r.Fail()
		return 0
	}
	b := r.Data[0]
	r.Data = r.Data[1:]
	return b
}

// Text reads a length and that many bytes.
func (r *Reader) Text() string {
	n := r.Uint()
	if n > uint64(len(r.Data)) {
		r.Fail()
		return ""
	}
	text := string(r.Data[:n])
	r.Data = r.Data[n:]
	return text
}

// Float reads a float32, which must be finite.
func (r *Reader) Float() float32 {
	const exponent = 0xff << 23
	if len(r.Data) < 4 || binary.LittleEndian.Uint32(r.Data)&exponent == exponent {
		r.Fail()
		return 0
	}
	bits := binary.LittleEndian.Uint32(r.Data)
	r.Data = r.Data[4:]
	return math.Float32frombits(bits)
}

// AppendText appends what [Reader.Text] reads.
func AppendText(dst []byte, text string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}

// AppendFloat appends what [Reader.Float] reads.
func AppendFloat(dst []byte, f float32) []byte {
	return binary.LittleEndian.AppendUint32(dst, math.Float32bits(f))
}
