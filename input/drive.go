package input

import (
	"fmt"

	"github.com/shoal/shoal/geom"
)

// driven is a value that [Map.Drive] gave an action, and that no frame has applied yet.
type driven struct {
	action *action
	value  geom.Vec2
}

// Drive holds an action at a value until it is called again, as an on-screen control or a
// gesture does. A button takes X, from 0 to 1, and an axis a direction. It counts as one
// more device of the player who has the touch screen, whatever the bindings and contexts:
// the dead zone applies, and ticks see each press and release.
//
// A call before the system [MapActions] counts in the same frame, and a later one in the
// next. It fails if there is no such action, or the value is not finite.
func (m *Map) Drive(action string, value geom.Vec2) error {
	a, err := m.find(action)
	switch {
	case err != nil:
		return err
	case !finite(value):
		return fmt.Errorf("action %q cannot be %v", action, value)
	case len(m.driven) == maxPending:
		return fmt.Errorf("action %q: %d values already wait for a frame", action, maxPending)
	case !a.axis:
		value = geom.Vec2{X: max(value.X, 0)}
	}
	m.driven = append(m.driven, driven{a, applyDeadZone(value, a.deadZone)})
	return nil
}

// IsAxis reports whether an action is an axis, and not a button. It fails if there is no
// such action.
func (m *Map) IsAxis(action string) (bool, error) {
	a, err := m.find(action)
	return err == nil && a.axis, err
}

// applyDriven steps through the values from Drive.
func (m *Map) applyDriven() {
	for _, d := range m.driven {
		d.action.driven = d.value
		m.updateActions(Event{})
	}
	m.driven = m.driven[:0]
}
