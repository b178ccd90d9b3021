package script

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// eventLink is one of Go's events as one game's scripts send and hear it.
type eventLink struct {
	*goEvent
	schema  *schema.Type
	send    func(event unsafe.Pointer) // nil until it is needed
	draft   unsafe.Pointer             // the event that is being converted
	subject *ecs.Entity                // in draft: its first entity, which it is about; or nil
	contact *collision.Contact         // in draft, if it embeds one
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
		draft := reflect.New(b.event.typ)
		link := &eventLink{goEvent: b.event, schema: schema.Of(b.event.typ), draft: draft.UnsafePointer(), subject: subjectOf(draft.Elem())}
		if link.typ.Implements(reflect.TypeFor[contactEvent]()) {
			link.contact, _ = draft.Elem().FieldByName("Contact").Addr().Interface().(*collision.Contact)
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

func (p *program) sendToGo(t *topic, to ecs.Entity, data vm.Value) error {
	link := t.link
	link.schema.Zero(link.draft, 1)
	if link.subject != nil {
		*link.subject = to
	}
	if data != vm.Nil {
		if err := t.carrier.Read(data, link.draft); err != nil {
			return err
		}
	}
	if link.send == nil {
		link.send = link.sender(p.world)
	}
	link.send(link.draft)
	return nil
}

// deliverSystem is [Deliver]. It reads every event that scripts could hear, so what
// waits in the world does not depend on which they do.
func (h *host) deliverSystem(s *app.Setup) func() {
	newborns := ecs.NodesOf[entityRow](s.World(), ecs.With[newborn]())
	var links []*eventLink
	var usage ecs.Usage
	var readers []func() (unsafe.Pointer, int)
	for _, b := range h.bindings {
		if b.event != nil && !slices.Contains(links, h.goEvents[b.event.name]) {
			links = append(links, h.goEvents[b.event.name])
			readers = append(readers, b.event.listen(s))
			usage.Add(b.event.typ)
		}
	}
	ecs.ReceiverOf[collision.Stayed](s).WantsIf(h.hearsStayed)
	body := func(p *program) {
		p.awakenAll(newborns)
		for i := range readers {
			if !usage.EverUsed(h.world, i) {
				continue
			}
			if first, count := readers[i](); count > 0 && (p.isHeard(links[i].name) || p.isAwaited(links[i].name)) {
				p.deliver(links[i], first, count)
			}
		}
		p.deliverMail()
	}
	return func() { s.Fail(h.run(bind.Ticking, body)) }
}

// deliver hands each of some events of Go's to the script of what it is about, and then to
// the handlers for all.
func (p *program) deliver(link *eventLink, first unsafe.Pointer, count int) {
	carrier := p.CarrierOf(link.typ)
	handlers := p.handlers[link.name]
	for i := range count {
		event := link.schema.At(first, i)
		link.schema.Assign(link.draft, event)
		if link.contact != nil {
			p.tellBoth(link, carrier, event)
		} else if link.subject != nil && p.listensTo(*link.subject, link.name) {
			p.tellAndWake(*link.subject, link.name, carrier.Show(event))
		}
		if len(handlers) > 0 || p.awaits(link.name, ecs.Entity{}) {
			p.callThese(handlers, link.name, carrier.Show(event))
		}
	}
}

// tellBoth hands a contact to the scripts of its two entities, turned so that each
// is a, with the other as b and as other.
func (p *program) tellBoth(link *eventLink, carrier bind.Carrier, event unsafe.Pointer) {
	contact := *link.contact
	for _, e := range [...]ecs.Entity{contact.A, contact.B} {
		if !p.listensTo(e, link.name) {
			continue
		}
		link.schema.Assign(link.draft, event) // again, as the first handler may have sent one
		*link.contact, _ = contact.Of(e)
		t := carrier.Show(link.draft)
		p.VM.SetNamed(t, p.VM.Key(&p.keys.other), bind.Entity(link.contact.B))
		p.tellAndWake(e, link.name, t)
	}
}
