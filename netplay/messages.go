package netplay

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/netplay/internal/delta"
	"github.com/shoal/shoal/online"
)

// messageKind is an event that the server passes on.
type messageKind struct {
	name        string
	typ         reflect.Type
	shared      bool // by a plugin, so that it goes only to its audience
	audience    online.Audience
	layout      *delta.Layout
	zero, cells []delta.Cell
	// listen returns a function that hands over the events since its last call.
	listen  func(s ecs.Scope, each func(v delta.Value, to int)) func()
	deliver func(refs delta.Mapper) error // sends cells as an event
}

// commandKind is a command that a client may send.
type commandKind struct {
	name, signature string
	// rewrite returns a command with its entities mapped and its strings
	// sanitized, unless it does not decode.
	rewrite func(text string, refs delta.Mapper) (string, bool)
}

// Message declares that each event T on the server is also sent on every client:
// once, in order, and after the resources and the entities that it names are as they
// were then, or newer. T may hold what a [Component] may. If it has a method
// Recipient() int that gives a player, no other client gets it; -1 means all.
// A client does not get what was sent while it was away. The server's own systems read
// every T, so on a host they check the recipient themselves.
func Message[T any]() app.Plugin {
	return withMatch(func(m *match) error {
		k := &messageKind{name: "message " + nameOf[T](), typ: reflect.TypeFor[T](), listen: listen[T]}
		sender := ecs.SenderOf[T](m.world)
		k.deliver = func(refs delta.Mapper) error {
			var message T
			err := k.layout.Store(delta.At(&message), k.cells, 0, refs)
			if err == nil {
				sender.Send(message)
			}
			return err
		}
		return m.declareMessage(k)
	})
}

// declareSharedEvent declares a plugin's event, unless the game has.
func (m *match) declareSharedEvent(o online.Offer) error {
	k := &messageKind{name: "event " + o.Type.String(), typ: o.Type, shared: true, audience: o.Audience}
	k.listen = func(s ecs.Scope, each func(delta.Value, int)) func() {
		return o.Listen(s, func(event reflect.Value) { each(delta.ValueOf(event), -1) })
	}
	k.deliver = func(refs delta.Mapper) error {
		event := reflect.New(o.Type).Elem()
		err := k.layout.Store(delta.ValueOf(event), k.cells, 0, refs)
		if err == nil {
			o.Send(event)
		}
		return err
	}
	return m.declareMessage(k)
}

// declareMessage adds a message. The game's own replaces a plugin's of the same type.
func (s *declarations) declareMessage(k *messageKind) (err error) {
	k.layout, err = delta.Of(schema.Of(k.typ))
	k.zero = make([]delta.Cell, k.layout.Len())
	k.cells = make([]delta.Cell, k.layout.Len())
	i := slices.IndexFunc(s.messages, func(old *messageKind) bool { return old.typ == k.typ || old.name == k.name })
	switch {
	case err != nil:
		return fmt.Errorf("%s cannot be sent: %w", k.name, err)
	case i >= 0 && s.messages[i].typ != k.typ:
		return fmt.Errorf("%v and %v are both the %s: give one a method StableName", s.messages[i].typ, k.typ, k.name)
	case i >= 0 && (k.shared || !s.messages[i].shared):
	case s.sealed:
		return tooLate(k.name)
	case i >= 0:
		s.messages[i] = k
	default:
		s.messages = append(s.messages, k)
	}
	return nil
}

func listen[T any](s ecs.Scope, each func(delta.Value, int)) func() {
	receiver := ecs.ReceiverOf[T](s)
	return func() {
		events := receiver.Read()
		for i := range events {
			to := -1
			if addressed, ok := any(&events[i]).(interface{ Recipient() int }); ok {
				to = addressed.Recipient()
			}
			each(delta.At(&events[i]), to)
		}
	}
}

// Command declares that a client may send commands of type T, with [input.SenderOf].
// They reach [input.CommandsOf] on the server as that client's player's, once and
// in order. Any other command stays on the client.
//
// The entities in a command become the server's, and control characters are taken out
// of its strings. The rest is for the rules to check: a client may send any value.
func Command[T any]() app.Plugin {
	return withMatch(func(m *match) error {
		k := &commandKind{name: input.CommandName[T]()}
		if slices.ContainsFunc(m.commands, func(old *commandKind) bool { return old.name == k.name }) {
			return nil
		}
		if m.sealed {
			return tooLate("command " + k.name)
		}
		// A command travels as JSON, so one with no layout is allowed, and is known by name alone.
		if layout, err := delta.Of(schema.For[T]()); err == nil {
			k.signature = layout.Signature()
		}
		k.rewrite = func(text string, refs delta.Mapper) (string, bool) {
			var value T
			if json.Unmarshal([]byte(text), &value) != nil {
				return "", false
			}
			delta.Rewrite(&value, refs, sanitizeCommand)
			data, err := json.Marshal(&value)
			return string(data), err == nil
		}
		m.commands = append(m.commands, k)
		return nil
	})
}

func sanitizeCommand(text string) string { return sanitize(text, maxCommandBytes) }
