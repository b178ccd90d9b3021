package hexcolor

import "testing"

func TestEachLengthOfCSSIsRead(t *testing.T) {
	for digits, want := range map[string][4]uint8{
		"f80": {255, 136, 0, 255}, "F80a": {255, 136, 0, 170}, "123456": {0x12, 0x34, 0x56, 255}, "12345678": {0x12, 0x34, 0x56, 0x78},
	} {
		if got, ok := Parse(digits); !ok || got != want {
			t.Errorf("%s: got %v, %v", digits, got, ok)
		}
	}
	for _, digits := range []string{"", "12", "12345", "123456789", "red", "+12", "#123"} {
		if _, ok := Parse([]byte(digits)); ok {
			t.Errorf("%q was taken", digits)
		}
	}
}
