package literal

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Append appends a table as a file, with its keys in order.
func Append(dst []byte, table Table) []byte {
	dst = append(dst, "return "...)
	dst = appendValue(dst, table, "\n")
	return append(dst, '\n')
}

func appendValue(dst []byte, value any, newLine string) []byte {
	switch v := value.(type) {
	case float64:
		return appendNumber(dst, v)
	case string:
		return appendQuoted(dst, v)
	case Table:
		dst = append(dst, '{')
		for _, key := range slices.SortedFunc(maps.Keys(v), compareKeys) {
			dst = appendValue(append(dst, newLine+"  ["...), key, "")
			dst = appendValue(append(dst, "] = "...), v[key], newLine+"  ")
			dst = append(dst, ',')
		}
		return append(dst, newLine+"}"...)
	}
	return fmt.Append(dst, value)
}

func compareKeys(a, b any) int {
	x, _ := a.(float64)
	y, _ := b.(float64)
	if x != y {
		return cmp.Compare(x, y)
	}
	return strings.Compare(fmt.Sprintf("%T%[1]v", a), fmt.Sprintf("%T%[1]v", b))
}

func appendNumber(dst []byte, x float64) []byte {
	switch {
	case math.IsNaN(x):
		return append(dst, "0/0"...)
	case math.IsInf(x, 0):
		return fmt.Appendf(dst, "%v/0", math.Copysign(1, x))
	}
	return strconv.AppendFloat(dst, x, 'g', -1, 64)
}

func appendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	isText := utf8.ValidString(s)
	for _, c := range []byte(s) {
		if c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf && !isText {
			dst = fmt.Appendf(dst, `\%03d`, c)
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
