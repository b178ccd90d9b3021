// Package hexcolor reads colours as CSS writes them in digits.
package hexcolor

import "encoding/hex"

// Parse reads what follows the "#" of "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa". It returns
// red, green, blue and straight alpha.
func Parse[Text string | []byte](digits Text) (c [4]uint8, ok bool) {
	long := [8]byte{6: 'f', 'f'}
	switch len(digits) {
	case 3, 4:
		for i := range 2 * len(digits) {
			long[i] = digits[i/2]
		}
	case 6, 8:
		copy(long[:], digits)
	default:
		return c, false
	}
	_, err := hex.Decode(c[:], long[:])
	return c, err == nil
}
