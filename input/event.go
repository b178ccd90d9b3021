package input

import "github.com/shoal/shoal/geom"

// EventKind says what an [Event] reports.
type EventKind uint8

// The kinds of event.
const (
	Press         EventKind = iota + 1 // Control passed half its travel going down
	Release                            // Control passed half its travel going up
	Text                               // Rune was typed
	Scroll                             // the wheel turned by Amount; Control is the main direction
	PadConnect                         // Pad was plugged in
	PadDisconnect                      // Pad was unplugged, after a Release of all that it held
	FocusGain                          // the window gained the keyboard
	FocusLoss                          // the window lost it, after a Release of all that was held
	Scripted                           // an input file set Action to Amount for Player
	Compose                            // an input method's unfinished text is now Text
	Commit                             // an input method finished Text
)

// Event is one raw happening on a device. Events are for per-frame systems: a
// tick reads actions.
type Event struct {
	Kind      EventKind
	Control   Control
	Mods      Modifiers // held at the time
	Taken     bool      // claimed through [Devices.Take]; it fires no action
	Cancelled bool      // of a Release: the system took the touch away, so it is no tap
	Pad       int       // the gamepad's slot, for an event of a gamepad
	Rune      rune
	Text      string
	At        geom.Vec2 // the pointer at the time, in logical screen pixels
	Amount    geom.Vec2 // notches; positive y is towards the user, as when scrolling down a page
	Action    string
	Player    int
}
