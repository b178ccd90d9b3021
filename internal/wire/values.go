package wire

import (
	"encoding/binary"
	"errors"
	"math"
)

// Writer builds a payload.
type Writer []byte

// Byte appends one byte.
func (w *Writer) Byte(b byte) { *w = append(*w, b) }

// Bool appends a byte, 0 or 1.
func (w *Writer) Bool(b bool) {
	if b {
		w.Byte(1)
	} else {
		w.Byte(0)
	}
}

// Uint appends a number, seven bits to a byte.
func (w *Writer) Uint(n uint64) { *w = binary.AppendUvarint(*w, n) }

// Len is Uint for a length or an index.
func (w *Writer) Len(n int) { w.Uint(uint64(n)) }

// Int appends a number that may be negative.
func (w *Writer) Int(n int64) { *w = binary.AppendVarint(*w, n) }

// Fixed32 appends four bytes.
func (w *Writer) Fixed32(n uint32) { *w = binary.LittleEndian.AppendUint32(*w, n) }

// Fixed64 appends eight bytes.
func (w *Writer) Fixed64(n uint64) { *w = binary.LittleEndian.AppendUint64(*w, n) }

// Float32 appends the bits of a number.
func (w *Writer) Float32(f float32) { w.Fixed32(math.Float32bits(f)) }

// Bytes appends a length and that many bytes.
func (w *Writer) Bytes(b []byte) {
	w.Len(len(b))
	*w = append(*w, b...)
}

// Text is Bytes for a string.
func (w *Writer) Text(s string) {
	w.Len(len(s))
	*w = append(*w, s...)
}

// ErrMalformed is the error for a payload that does not follow its format.
var ErrMalformed = errors.New("it is damaged: its contents do not follow the format")

// Reader undoes a [Writer]. After the first error, all that it reads is zero.
type Reader struct {
	Data []byte // what is left
	Err  error
}

// Fail stops the reader, unless err is nil.
func (r *Reader) Fail(err error) {
	if r.Err == nil && err != nil {
		r.Data, r.Err = nil, err
	}
}

// Check stops the reader with [ErrMalformed], unless ok. It reports whether all is well.
func (r *Reader) Check(ok bool) bool {
	if !ok {
		r.Fail(ErrMalformed)
	}
	return r.Err == nil
}

// End checks that nothing is left, and returns the reader's error.
func (r *Reader) End() error {
	r.Check(len(r.Data) == 0)
	return r.Err
}

func (r *Reader) take(n int) []byte {
	if !r.Check(n <= len(r.Data)) {
		return make([]byte, 8)[:min(n, 8)]
	}
	b := r.Data[:n:n]
	r.Data = r.Data[n:]
	return b
}

// Byte undoes [Writer.Byte].
func (r *Reader) Byte() byte { return r.take(1)[0] }

// Uint undoes [Writer.Uint].
func (r *Reader) Uint() uint64 {
	n, size := binary.Uvarint(r.Data)
	if !r.Check(size > 0) {
		return 0
	}
	r.Data = r.Data[size:]
	return n
}

// Int undoes [Writer.Int].
func (r *Reader) Int() int64 {
	n := r.Uint()
	return int64(n>>1) ^ -int64(n&1)
}

// Below reads a number that must be less than limit.
func (r *Reader) Below(limit int) int {
	if n := r.Uint(); r.Check(limit > 0 && n < uint64(limit)) {
		return int(n)
	}
	return 0
}

// Count reads how many things follow, which must fit in what is left if each
// takes at least least bytes.
func (r *Reader) Count(least int) int {
	n := r.Below(math.MaxInt32)
	if !r.Check(least == 0 || n <= len(r.Data)/least) {
		return 0
	}
	return n
}

// Fixed32 undoes [Writer.Fixed32].
func (r *Reader) Fixed32() uint32 { return binary.LittleEndian.Uint32(r.take(4)) }

// Fixed64 undoes [Writer.Fixed64].
func (r *Reader) Fixed64() uint64 { return binary.LittleEndian.Uint64(r.take(8)) }

// Float32 undoes [Writer.Float32].
func (r *Reader) Float32() float32 { return math.Float32frombits(r.Fixed32()) }

// Bytes undoes [Writer.Bytes], with no copy.
func (r *Reader) Bytes() []byte { return r.take(r.Count(1)) }

// Text undoes [Writer.Text].
func (r *Reader) Text() string { return string(r.Bytes()) }
