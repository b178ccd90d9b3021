package input

import (
	"strings"
	"testing"
)

func TestEveryControlParsesFromItsName(t *testing.T) {
	if got := len(allControlNames()); got != controlCount {
		t.Fatalf("%d names for %d controls", got, controlCount)
	}
	for c := KeyA; int(c) < controlCount; c++ {
		if got, err := ParseControl(strings.ToUpper(c.String())); got != c {
			t.Errorf("%v parses as %v, %v", c, got, err)
		}
	}
	for name, want := range map[string]Control{
		"KeyW": KeyW, "Digit7": Key7, "ArrowUp": KeyUp, "esc": KeyEscape, "F12": KeyF12,
		"NumpadEnter": KeyNumpadEnter, "WheelDown": WheelDown, "DragUp": DragUp, "PadHome": PadHome,
	} {
		if got, _ := ParseControl(name); got != want {
			t.Errorf("%s parses as %v", name, got)
		}
	}
}

func TestUnknownControlGetsTheNearestName(t *testing.T) {
	_, err := ParseControl("Spcae")
	if want := `unknown key "Spcae" (did you mean "Space"?)`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
