package input

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// padFamily is a make of gamepad, which decides what is printed on its buttons.
type padFamily uint8

const (
	xbox padFamily = iota
	playStation
	nintendo
)

// familyOf tells a make by the name that the system gives a pad. In a browser that
// holds the maker's USB number.
func familyOf(name string) padFamily {
	name = strings.ToLower(name)
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	switch {
	case has("playstation", "dualshock", "dualsense", "sony", "ps3", "ps4", "ps5", "054c"):
		return playStation
	case has("nintendo", "switch", "joy-con", "057e"):
		return nintendo
	}
	return xbox
}

// padButtonName names the controls from PadSouth to RightStickPress.
func padButtonName(family padFamily, c Control) string {
	return [...][RightStickPress - PadSouth + 1]string{
		xbox:        {"A Button", "B Button", "X Button", "Y Button", "LB", "RB", "LT", "RT", "View", "Menu", "LS", "RS"},
		playStation: {"Cross", "Circle", "Square", "Triangle", "L1", "R1", "L2", "R2", "Share", "Options", "L3", "R3"},
		nintendo:    {"B Button", "A Button", "Y Button", "X Button", "L", "R", "ZL", "ZR", "Minus", "Plus", "LS", "RS"},
	}[family][c-PadSouth]
}

// spokenNames has the controls whose names are more than their constants with spaces.
const spokenNames = `
Escape=Esc|ShiftLeft=Left Shift|ShiftRight=Right Shift|ControlLeft=Left Ctrl|ControlRight=Right Ctrl|
AltLeft=Left Alt|AltRight=Right Alt|MetaLeft=Left Meta|MetaRight=Right Meta|ContextMenu=Menu Key|
Minus=-|Equal==|BracketLeft=[|BracketRight=]|Backslash=\|IntlBackslash=<|Semicolon=;|Quote='|
Comma=,|Period=.|Slash=/|NumpadAdd=Numpad +|NumpadSubtract=Numpad -|NumpadMultiply=Numpad *|
NumpadDivide=Numpad /|NumpadDecimal=Numpad .|NumpadEqual=Numpad =|MouseLeft=Left Click|
MouseRight=Right Click|MouseMiddle=Middle Click|Touch=Tap|SecondTouch=Second Finger|
PadUp=D-pad Up|PadDown=D-pad Down|PadLeft=D-pad Left|PadRight=D-pad Right|PadHome=Home Button|
DPad=D-pad|Arrows=Arrow Keys|Backquote=` + "`"

// spoken returns a constant's or a preset's name as a player would say it.
func spoken(name string) string {
	for pair := range strings.SplitSeq(spokenNames, "|") {
		if said, ok := strings.CutPrefix(strings.TrimSpace(pair), name+"="); ok {
			return said
		}
	}
	var words strings.Builder
	for i, r := range name {
		if i > 0 && !unicode.IsLower(r) && unicode.IsLower(rune(name[i-1])) {
			words.WriteByte(' ')
		}
		words.WriteRune(r)
	}
	return words.String()
}

// SetLayout says what the player's keyboard prints on each key. The function returns ""
// for a key that it does not know.
func (d *Devices) SetLayout(printed func(key Control) string) { d.layout = printed }

// NameOf returns what a player calls a control: "Left Click", "Right Shift", or "Cross" on
// a PlayStation pad. A key goes by the keyboard's layout, so KeyW is "Z" in France.
func (d *Devices) NameOf(c Control) string {
	if c >= PadSouth && c <= RightStickPress {
		return padButtonName(d.family, c)
	}
	// Digits keep their names, even where they need Shift.
	if d.layout != nil && (c >= KeyA && c <= KeyZ || c >= KeyMinus && c <= KeySlash) {
		if printed := d.layout(c); utf8.RuneCountInString(printed) == 1 {
			return strings.ToUpper(printed)
		}
	}
	return spoken(c.String())
}

// nameOf returns what a player calls a binding.
func (d *Devices) nameOf(b binding) string {
	var prefix string
	for i, name := range modifierNames() {
		if b.mods&(Shift<<i) != 0 {
			prefix += name + "+"
		}
	}
	names := make([]string, 0, len(b.controls))
	for _, c := range b.controls {
		if c != 0 {
			names = append(names, d.NameOf(c))
		}
	}
	switch preset := (binding{controls: b.controls}).String(); {
	case preset == "WASD" || preset == "IJKL":
		return prefix + names[2] + names[0] + names[3] + names[1] // up, left, down, right
	case b.isAxis() && !strings.Contains(preset, "/"):
		return prefix + spoken(preset)
	}
	return prefix + strings.Join(names, "/")
}

// description is the names of a list of bindings, kept because menus ask in every frame.
type description struct {
	list   []binding
	family padFamily
	names  []string
	joined string
}

func (m *Map) describe(s Slot) description {
	list, _ := m.listFor(s)
	known, ok := m.described[s]
	if ok && known.family == m.devices.family && slices.Equal(known.list, list) {
		return known
	}
	known = description{list: slices.Clone(list), family: m.devices.family}
	for _, b := range list {
		known.names = append(known.names, m.devices.nameOf(b))
	}
	known.joined = strings.Join(known.names, ", ")
	m.described[s] = known
	return known
}

// Describe returns a slot's bindings for a player to read, by [Devices.NameOf]:
// "Space, Left Click, A Button". It is "" if there are none.
func (m *Map) Describe(s Slot) string { return m.describe(s).joined }

// Prompt returns the one binding of a slot to show in "Press E to talk": the first on the
// kind of device that was used last, or else the first of all.
func (m *Map) Prompt(s Slot) string {
	known := m.describe(s)
	if len(known.list) == 0 {
		return ""
	}
	fitting := slices.IndexFunc(known.list, func(b binding) bool { return b.controls[0].device() == m.devices.lastUsed })
	return known.names[max(fitting, 0)]
}
