package inspector

import (
	"slices"

	"github.com/shoal/shoal/input"
)

// outbox holds edits until a tick has applied them. While the game is paused they
// are not yet sent, so that a long drag on one field becomes one edit, and the
// panel shows their values in place of the world's.
type outbox struct {
	sender  input.Sender[edit]
	waiting []edit
	sent    []edit
}

func (o *outbox) add(e edit) {
	o.waiting = append(slices.DeleteFunc(o.waiting, e.replaces), e)
}

func (e edit) replaces(old edit) bool {
	old.Value = e.Value
	return e.Do == setField && old == e
}

// latest returns the newest value on its way to the field that e names.
func (o *outbox) latest(e edit) (value string, ok bool) {
	for _, edits := range [...][]edit{o.sent, o.waiting} {
		for _, other := range edits {
			if e.replaces(other) {
				value, ok = other.Value, true
			}
		}
	}
	return value, ok
}

func (o *outbox) flush() (err error) {
	for _, e := range o.waiting {
		if failed := o.sender.Send(e); failed != nil {
			err = failed
		}
	}
	o.sent = append(o.sent, o.waiting...)
	o.waiting = o.waiting[:0]
	return err
}

// ticked notes that what was sent is now in the world.
func (o *outbox) ticked() { o.sent = o.sent[:0] }
