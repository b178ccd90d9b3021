package script

import (
	"reflect"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// eventLink is one of Go's events as one game's scripts send and hear it.
type eventLink struct {
	*goEvent
	draft   reflect.Value      // the event that is being converted
	subject *ecs.Entity        // in draft: its first entity, which it is about; or nil
	contact *collision.Contact // in draft, if it embeds one
}

// contactEvent is any event that embeds a [collision.Contact].
type contactEvent interface {
	Of(ecs.Entity) (collision.Contact, bool)
}

func linkEvents(bindings []Binding) map[string]*eventLink {
	links := map[string]*eventLink{}
	for _, b := range bindings {
		if b.event == nil || links[b.event.name] != nil {
			continue
		}
		link := &eventLink{goEvent: b.event, draft: reflect.New(b.event.typ).Elem()}
		link.subject = subjectOf(link.draft)
		if link.typ.Implements(reflect.TypeFor[contactEvent]()) {
			link.contact, _ = link.draft.FieldByName("Contact").Addr().Interface().(*collision.Contact)
		}
		links[link.name] = link
	}
	return links
}

func subjectOf(event reflect.Value) *ecs.Entity {
	if event.Kind() == reflect.Struct {
		for i := range event.NumField() {
			if f := event.Field(i); f.CanSet() && f.Type() == reflect.TypeFor[ecs.Entity]() {
				return f.Addr().Interface().(*ecs.Entity)
			}
		}
	}
	return nil
}

func (p *program) sendToGo(link *eventLink, to ecs.Entity, data vm.Value) error {
	link.draft.SetZero()
	if link.subject != nil {
		*link.subject = to
	}
	if data != vm.Nil {
		if err := p.FromLua(data, link.draft); err != nil {
			return err
		}
	}
	link.send(p.world, link.draft)
	return nil
}

// deliverSystem is [Deliver]. It reads every event that scripts could hear, so what
// waits in the world does not depend on which they do.
func (h *host) deliverSystem(s *app.Setup) func() {
	newborns := ecs.NodesOf[entityRow](s.World(), ecs.With[newborn]())
	var links []*eventLink
	var readers []func() reflect.Value
	for _, b := range h.bindings {
		if b.event != nil && !slices.Contains(links, h.goEvents[b.event.name]) {
			links = append(links, h.goEvents[b.event.name])
			readers = append(readers, b.event.listen(s))
		}
	}
	ecs.ReceiverOf[collision.Stayed](s).WantsIf(h.hearsStayed)
	body := func(p *program) {
		p.awakenAll(newborns)
		for i, read := range readers {
			if events := read(); events.Len() > 0 && (p.isHeard(links[i].name) || p.isAwaited(links[i].name)) {
				for j := range events.Len() {
					p.deliver(links[i], events.Index(j))
				}
			}
		}
		p.deliverMail()
	}
	return func() { s.Fail(h.run(bind.Ticking, body)) }
}

// deliver hands an event of Go's to the script of what it is about, and then to the
// handlers for all.
func (p *program) deliver(link *eventLink, event reflect.Value) {
	link.draft.Set(event)
	if link.contact != nil {
		p.tellBoth(link, event)
	} else if link.subject != nil && p.listensTo(*link.subject, link.name) {
		p.tellAndWake(*link.subject, link.name, p.ToLua(event))
	}
	if len(p.handlers[link.name]) > 0 || p.awaits(link.name, ecs.Entity{}) {
		p.callHandlers(link.name, p.ToLua(event))
	}
}

// tellBoth hands a contact to the scripts of its two entities, turned so that each
// is a, with the other as b and as other.
func (p *program) tellBoth(link *eventLink, event reflect.Value) {
	contact := *link.contact
	for _, e := range [...]ecs.Entity{contact.A, contact.B} {
		if !p.listensTo(e, link.name) {
			continue
		}
		link.draft.Set(event) // again, as the first handler may have sent one
		*link.contact, _ = contact.Of(e)
		t := p.ToLua(link.draft)
		p.VM.SetField(t, "other", bind.Entity(link.contact.B))
		p.tellAndWake(e, link.name, t)
	}
}
