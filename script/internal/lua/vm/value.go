package vm

import (
	"math"
	"strconv"
)

// Value is a Lua value. A number is its own bits, so the zero Value is 0 and not [Nil]; the
// only NaN is canonicalNaN. Everything else is a negative NaN with a tag in its top 16 bits.
//
// A Value that refers to the arena lasts until Lua next runs, unless Lua can reach it or it
// is on the stack. None lasts through [VM.Restore].
type Value uint64

// The constants. Nil and False are the two greatest values, so truth is one comparison.
const (
	Nil   Value = math.MaxUint64
	False       = Nil - 1
	True        = Nil - 2

	// absent is no Lua value. It marks a key that has been struck from a shape, and an
	// operand that a concatenation has used up.
	absent = Nil - 3

	canonicalNaN Value = 0x7FF8 << 48
	lastNumber   Value = 0xFFF0 << 48
)

const (
	tagView     = 0xFFF4 // and the next three
	tagEntity   = 0xFFF8
	tagString   = 0xFFF9
	tagCell     = 0xFFFA
	tagUserdata = 0xFFFB
	tagThread   = 0xFFFC
	tagFunction = 0xFFFD
	tagTable    = 0xFFFE
)

// Type is the type of a [Value].
type Type uint8

// The types. Scripts see an entity as userdata, and a view as a table.
const (
	TypeNil Type = iota
	TypeBoolean
	TypeNumber
	TypeView
	TypeEntity
	TypeString
	typeCell
	TypeUserdata
	TypeThread
	TypeFunction
	TypeTable
	types
)

// String returns what Lua's type does.
func (t Type) String() string {
	return [types]string{"nil", "boolean", "number", "table", "userdata", "string", "cell", "userdata", "thread", "function", "table"}[t]
}

// Type returns the value's type.
func (v Value) Type() Type {
	switch {
	case v.IsNumber():
		return TypeNumber
	case v == Nil:
		return TypeNil
	case v >= absent:
		return TypeBoolean
	case v.isView():
		return TypeView
	}
	return TypeEntity + Type(v>>48-tagEntity)
}

// Number returns a number as a value.
func Number(x float64) Value {
	if x != x {
		return canonicalNaN
	}
	return number(x)
}

// number is Number for what is known not to be NaN.
func number(x float64) Value { return Value(math.Float64bits(x)) }

// Int returns a whole number as a value.
func Int(n int) Value { return number(float64(n)) }

// Bool returns a boolean as a value.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// Float returns a number, and NaN for any other value.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v)) }

// Truth says whether the value is neither nil nor false.
func (v Value) Truth() bool { return v < False }

// IsNumber says whether the value is a number.
func (v Value) IsNumber() bool { return v <= lastNumber }

// IsString says whether the value is a string.
func (v Value) IsString() bool { return v>>48 == tagString }

// IsTable says whether the value is a table.
func (v Value) IsTable() bool { return v>>48 == tagTable }

// IsFunction says whether the value is a function.
func (v Value) IsFunction() bool { return v>>48 == tagFunction }

// IsEntity says whether the value is an entity.
func (v Value) IsEntity() bool { return v>>48 == tagEntity }

func (v Value) isView() bool { return v>>50 == tagView>>2 }

// inArena says whether the value is a string or an object.
func (v Value) inArena() bool { return v>>48-tagString <= tagTable-tagString }

// isObject says whether the value has an identity, and so a serial number.
func (v Value) isObject() bool { return v>>48-tagCell <= tagTable-tagCell }

func (v Value) ref() ref { return ref(v) }

func tagged(tag Value, r ref) Value { return tag<<48 | Value(r) }

// RawEqual compares two values without metamethods.
func RawEqual(a, b Value) bool { return a == b && a != canonicalNaN || a.Float() == b.Float() }

// AppendNumber writes a number as Lua does: to 14 figures.
func AppendNumber(dst []byte, x float64) []byte {
	switch {
	case x != x:
		return append(dst, "nan"...)
	case x > math.MaxFloat64:
		return append(dst, "inf"...)
	case x < -math.MaxFloat64:
		return append(dst, "-inf"...)
	case math.Abs(x) < 1e14 && x == math.Trunc(x) && (x != 0 || !math.Signbit(x)):
		return strconv.AppendInt(dst, int64(x), 10)
	}
	return strconv.AppendFloat(dst, x, 'g', 14, 64)
}
