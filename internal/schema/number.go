package schema

import (
	"math"
	"reflect"
	"strconv"
	"unsafe"
)

// LoadBits returns the bits of the bool, number or entity at p. A signed integer is
// extended by its sign.
func (t *Type) LoadBits(p unsafe.Pointer) (bits uint64) {
	switch t.Size {
	case 1:
		bits = uint64(*(*uint8)(p))
	case 2:
		bits = uint64(*(*uint16)(p))
	case 4:
		bits = uint64(*(*uint32)(p))
	default:
		return *(*uint64)(p)
	}
	if t.Kind == Int {
		spare := 64 - 8*t.Size
		bits = uint64(int64(bits<<spare) >> spare)
	}
	return bits
}

// StoreBits undoes [Type.LoadBits] for a number. Bits that do not fit are dropped.
func (t *Type) StoreBits(p unsafe.Pointer, bits uint64) {
	switch t.Size {
	case 1:
		*(*uint8)(p) = uint8(bits)
	case 2:
		*(*uint16)(p) = uint16(bits)
	case 4:
		*(*uint32)(p) = uint32(bits)
	default:
		*(*uint64)(p) = bits
	}
}

// SetNumber sets dst to n and reports true, if dst is a number that can hold it: exactly
// if it is an integer, and rounding apart if it is a float.
func SetNumber[N int64 | uint64 | float64](dst reflect.Value, n N) bool {
	// What Go makes of a float that is out of range depends on the CPU, so each range is
	// tested before the conversion that needs it.
	f, isFloat := any(n).(float64)
	fitsInt64 := (!isFloat || f >= math.MinInt64 && f < 1<<63) && N(int64(n)) == n && (n < 0) == (int64(n) < 0)
	fitsUint64 := (!isFloat || f < 1<<64) && n >= 0 && N(uint64(n)) == n
	switch {
	case dst.CanFloat() && !dst.OverflowFloat(float64(n)):
		dst.SetFloat(float64(n))
	case dst.CanInt() && fitsInt64 && !dst.OverflowInt(int64(n)):
		dst.SetInt(int64(n))
	case dst.CanUint() && fitsUint64 && !dst.OverflowUint(uint64(n)):
		dst.SetUint(uint64(n))
	default:
		return false
	}
	return true
}

// ConvertNumber is [SetNumber] from a number of any type.
func ConvertNumber(dst, src reflect.Value) bool {
	switch {
	case src.CanInt():
		return SetNumber(dst, src.Int())
	case src.CanUint():
		return SetNumber(dst, src.Uint())
	}
	return SetNumber(dst, src.Float())
}

// FormatScalar writes a bool, a number or a string as text, whatever methods its type has.
func FormatScalar(v reflect.Value) string {
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	}
	return v.String()
}
