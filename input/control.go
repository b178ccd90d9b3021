package input

import (
	"fmt"
	"strings"
	"sync"

	"github.com/shoal/shoal/internal/suggest"
)

// Control is one thing on a device that has a value from 0 to 1: a key, a
// button, a trigger, or one direction of a stick or the wheel. The zero value is
// no control. The numbers say nothing of the device: ask [Control.IsKey] and its kin.
type Control uint16

var allControlNames = sync.OnceValue(func() []string { return strings.Fields(controlNames) })

// ParseControl returns the control with the given name, in any letter case. The
// names are those of the constants without "Key": "A", "Space", "MouseLeft",
// "PadSouth". A browser's key codes ("KeyA", "Digit1", "ArrowUp") work too. The
// error for an unknown name gives the nearest known one.
func ParseControl(name string) (Control, error) {
	if c := findControl(name); c != 0 {
		return c, nil
	}
	return 0, fmt.Errorf("unknown key %q%s", name, suggest.Hint(name, allControlNames()[1:]))
}

func findControl(name string) Control {
	name = strings.ToLower(name)
	for _, prefix := range [...]string{"key", "digit", "arrow"} {
		name = strings.TrimPrefix(name, prefix)
	}
	switch name {
	case "esc":
		return KeyEscape
	case "return":
		return KeyEnter
	}
	for c, known := range allControlNames() {
		if strings.EqualFold(name, known) {
			return Control(c)
		}
	}
	return 0
}

// String returns the name that [ParseControl] reads.
func (c Control) String() string {
	if int(c) >= controlCount {
		return fmt.Sprintf("Control(%d)", uint16(c))
	}
	return allControlNames()[c]
}

// IsKey reports whether c is on the keyboard.
func (c Control) IsKey() bool { return c >= KeyA && c < MouseLeft }

// IsPointer reports whether c belongs to the mouse or the touch screen.
func (c Control) IsPointer() bool { return c >= MouseLeft && c < PadSouth }

// IsPad reports whether c is on a gamepad.
func (c Control) IsPad() bool { return c >= PadSouth && int(c) < controlCount }

func (c Control) device() Device {
	switch {
	case c.IsPad():
		return Gamepad
	case c >= Touch && c <= DragDown:
		return TouchScreen
	}
	return Keyboard
}

func (c Control) isWheel() bool { return c >= WheelLeft && c <= WheelDown }

// Modifiers is a set of modifier keys, left and right alike.
type Modifiers uint8

// The modifier keys. Meta is the Windows or Command key.
const (
	Shift Modifiers = 1 << iota
	Ctrl
	Alt
	Meta
)
