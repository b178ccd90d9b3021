package input

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/shoal/shoal/internal/suggest"
)

// binding is one way to trigger an action. A button uses controls[0]; an axis uses
// them as left, right, up and down, the last two being optional.
type binding struct {
	mods     Modifiers
	controls [4]Control
}

func (b binding) isAxis() bool { return b.controls[1] != 0 }

// axisPresets returns the axis bindings that have a name of their own.
func axisPresets() map[string][4]Control {
	run := func(left Control) [4]Control { return [4]Control{left, left + 1, left + 2, left + 3} }
	return map[string][4]Control{
		"WASD":       {KeyA, KeyD, KeyW, KeyS},
		"IJKL":       {KeyJ, KeyL, KeyI, KeyK},
		"DPad":       {PadLeft, PadRight, PadUp, PadDown},
		"Arrows":     run(KeyLeft),
		"LeftStick":  run(LeftStickLeft),
		"RightStick": run(RightStickLeft),
		"Drag":       run(DragLeft),
		"Wheel":      run(WheelLeft),
	}
}

// modifierNames is in the order of the bits of [Modifiers].
func modifierNames() []string { return []string{"Shift", "Ctrl", "Alt", "Meta"} }

// parseBindings reads a list that is separated by spaces or commas.
func parseBindings(list string, a *action) ([]binding, error) {
	var out []binding
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		b, err := parseBinding(word)
		switch {
		case err != nil:
			return nil, err
		case a.axis && !b.isAxis():
			return nil, fmt.Errorf("%q is an axis, but %s is one button: write left/right, left/right/up/down or a name such as WASD", a.name, word)
		case !a.axis && b.isAxis():
			return nil, fmt.Errorf("%q is a button, but %s is an axis: separate buttons with spaces", a.name, word)
		case !slices.Contains(out, b):
			out = append(out, b)
		}
	}
	return out, nil
}

// parseBinding reads one word, such as "Ctrl+S", "WASD" or "Q/E".
func parseBinding(word string) (binding, error) {
	var b binding
	chord := strings.Split(word, "+")
	for _, name := range chord[:len(chord)-1] {
		i := slices.IndexFunc(modifierNames(), func(m string) bool { return strings.EqualFold(m, name) })
		if i < 0 {
			return b, fmt.Errorf("unknown modifier %q in %s%s", name, word, suggest.Hint(name, modifierNames()))
		}
		b.mods |= Shift << i
	}

	// What follows the modifiers is a preset's name, or controls between slashes.
	last := chord[len(chord)-1]
	presets := axisPresets()
	for name, controls := range presets {
		if strings.EqualFold(name, last) {
			b.controls = controls
			return b, nil
		}
	}
	parts := strings.Split(last, "/")
	if len(parts) == 3 || len(parts) > 4 {
		return b, fmt.Errorf("%s has %d parts: an axis is left/right or left/right/up/down", word, len(parts))
	}
	for i, name := range parts {
		b.controls[i] = findControl(name)
		if b.controls[i] == 0 {
			known := slices.AppendSeq(slices.Clone(allControlNames()[1:]), maps.Keys(presets))
			return b, fmt.Errorf("unknown key %q%s", name, suggest.Hint(name, known))
		}
	}
	return b, nil
}

// String returns what parseBinding reads.
func (b binding) String() string {
	var prefix string
	for i, name := range modifierNames() {
		if b.mods&(Shift<<i) != 0 {
			prefix += name + "+"
		}
	}
	for name, controls := range axisPresets() {
		if controls == b.controls {
			return prefix + name
		}
	}
	var parts []string
	for _, c := range b.controls {
		if c != 0 {
			parts = append(parts, c.String())
		}
	}
	return prefix + strings.Join(parts, "/")
}

func formatBindings(list []binding) string {
	words := make([]string, len(list))
	for i, b := range list {
		words[i] = b.String()
	}
	return strings.Join(words, " ")
}
