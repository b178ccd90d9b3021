package script

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// The events that the host itself sends.
const (
	startEvent    = "start"
	reloadedEvent = "reloaded"
	restoredEvent = "restored"
)

// engineEvent is an event in lower case that only the engine sends.
type engineEvent struct {
	name    string
	data    reflect.Type // nil if it has none
	network bool         // a game without one may use the name for an event of its own
}

func engineEvents() []engineEvent {
	return []engineEvent{
		{name: startEvent},
		{name: reloadedEvent},
		{name: restoredEvent, data: reflect.TypeFor[restoration]()},
		{name: savedEvent, data: reflect.TypeFor[saveOutcome]()},
		{name: loadedEvent, data: reflect.TypeFor[saveOutcome]()},
		{name: joinedEvent, data: reflect.TypeFor[netplay.Joined](), network: true},
		{name: leftEvent, data: reflect.TypeFor[netplay.Left](), network: true},
	}
}

type handler struct {
	scenes []string
	run    *bind.Held
}

type handlerOptions struct {
	bind.ByName
	// It is called only while one of these is on top.
	Scene []string `lua:"string|string[]"`
}

func (p *program) eventAPI() []bind.Func {
	return []bind.Func{
		def("shoal.on(event, options?, handler: fun(event: any))", bind.Loading,
			"Calls a function for each event of a name. The engine's begin with a capital. \"start\" comes once, before the\n"+
				"first tick; \"reloaded\" after a hot reload; \"restored\" after a save of other code has been loaded, and may not change the world.", p.on),
		def("shoal.emit(event, data?: table)", bind.Ticking, "Sends an event, of the engine's or of the game's own. It is handled later in this tick, or early in the next.",
			in2out1(func(name string, data vm.Value) error { return p.emit(ecs.Entity{}, name, data) })),
		def("Entity:emit(event, data?: table)", bind.Ticking, "Sends an event about this entity, which its script gets too.",
			in3out1(func(e bind.Living, name string, data vm.Value) error {
				return p.emit(e.Entity, name, data)
			})),
		def("shoal.command(name, handler: fun(data: table, player: integer))", bind.Loading,
			"Says what a tick does with a command from shoal.send.", p.declareCommand),
		def("shoal.send(command, data?)", bind.Framing,
			"Sends a command to the next tick. It is how a menu changes the world, and it is recorded with the input.", p.send),
	}
}

// eventNames returns the events of Go, and those that a script handles.
func (p *program) eventNames() []string {
	names := slices.Collect(maps.Keys(p.handlers))
	for _, handlers := range p.scripts {
		names = slices.AppendSeq(names, maps.Keys(handlers))
	}
	for _, b := range p.bindings {
		if b.event != nil {
			names = append(names, b.event.name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// checkEventName fails for a name with a capital that is not one of Go's events.
func (p *program) checkEventName(name string) error {
	if bind.IsComponentName(name) && p.goEvents[name] == nil {
		return fmt.Errorf("%w; a game's own events begin in lower case", unknown("event", name, p.eventNames()))
	}
	return nil
}

// isHeard reports whether any script has a handler for an event.
func (p *program) isHeard(name string) bool { return p.heard[name] }

func (p *program) checkSendable(name string) error {
	reserves := func(e engineEvent) bool { return e.name == name && (!e.network || p.network != nil) }
	switch {
	case name == "tick" || slices.ContainsFunc(p.reserved, reserves):
		return fmt.Errorf("only the engine sends %q", name)
	case p.goEvents[name] != nil:
		return fmt.Errorf("a timer cannot send %s, an event of the engine's: send one of your own, and emit it from there", name)
	case !p.isHeard(name) && !p.isAwaited(name) && !p.mayBeAwaited(name):
		return unknown("handler for the event", name, p.eventNames())
	}
	return nil
}

func (p *program) on(name string, o handlerOptions, run bind.LuaFunction) error {
	if name == "tick" {
		return errors.New("to run on each tick, use shoal.system")
	}
	if err := p.checkEventName(name); err != nil {
		return err
	}
	p.checkScenes(o.Scene)
	p.hear(name)
	p.handlers[name] = append(p.handlers[name], handler{o.Scene, p.Hold("on "+name, run.Value)})
	return nil
}

func (p *program) callHandlers(name string, args ...vm.Value) {
	p.callThese(p.handlers[name], name, args...)
}

// callThese is callHandlers for a caller that has looked them up.
func (p *program) callThese(handlers []handler, name string, args ...vm.Value) {
	top := p.VM.Top()
	p.VM.Return(args...) // which keeps them from one handler to the next
	for _, h := range handlers {
		if p.inScenes(h.scenes, false) {
			p.invoke(h.run.Value(), args...)
		}
	}
	if p.Mode == bind.Ticking && len(args) > 0 {
		p.wake(name, ecs.Entity{}, args[0])
	}
	p.VM.SetTop(top)
}

// topic is what the declarations say of the events of one name.
type topic struct {
	name     string
	handlers []handler
	link     *eventLink   // nil for one of the game's own
	carrier  bind.Carrier // of the link
	sendable bool         // whatever the tasks wait for
}

// maxTopics bounds what a game that makes up names can leave behind.
const maxTopics = 4096

// topic is quickest for the name that it was last given.
func (p *program) topic(name string) *topic {
	if t := p.lastTopic; t != nil && t.name == name {
		return t
	}
	t := p.topics[name]
	if t == nil {
		t = &topic{name: name, handlers: p.handlers[name], link: p.goEvents[name], sendable: p.isHeard(name) && p.checkSendable(name) == nil}
		if t.link != nil {
			t.carrier = p.CarrierOf(t.link.typ)
		}
		if len(p.topics) < maxTopics {
			p.topics[name] = t
		}
	}
	p.lastTopic = t
	return t
}

// hear notes that a script handles the events of a name.
func (p *program) hear(name string) {
	p.listeners = append(p.listeners, listener{p.here(), name})
	p.heard[name] = true
	clear(p.topics)
	p.lastTopic = nil
}

func (p *program) emit(to ecs.Entity, name string, data vm.Value) error {
	p.VM.Charge(spawnCost / 2)
	t := p.topic(name)
	if t.link != nil {
		return bind.Within(name, p.sendToGo(t, to, data))
	}
	if !t.sendable {
		if err := p.checkSendable(name); err != nil {
			return err
		}
	}
	if data != vm.Nil && !bind.IsTable(data) {
		return bind.Wanted("table", data)
	}
	p.post(to, name, data)
	return nil
}

// post queues an event of the game's own.
func (p *program) post(to ecs.Entity, name string, data vm.Value) {
	p.memory.Mail = append(p.memory.Mail, p.message(to, name, data, ecs.Entity{}))
}

// message copies the fields of data, if that is a table, but shares the tables inside it.
func (p *program) message(to ecs.Entity, name string, data vm.Value, owner ecs.Entity) message {
	m := message{Name: name, To: to}
	if bind.IsTable(data) {
		m.Data = p.Give(p.Shallow(data))
		p.Own(&m.Data, owner)
	}
	return m
}

// listensTo reports whether an event about an entity would reach its script or a task.
func (p *program) listensTo(e ecs.Entity, name string) bool {
	return p.handlerOf(e, name) != nil || e != (ecs.Entity{}) && p.awaits(name, e)
}

// tellAndWake hands an event about an entity to its script, and to the tasks that wait for it.
func (p *program) tellAndWake(e ecs.Entity, name string, event vm.Value) {
	p.VM.Push(event) // which keeps it
	p.tell(e, name, event)
	if e != (ecs.Entity{}) {
		p.wake(name, e, event)
	}
	p.VM.Pop()
}

// deliverMail handles the scripts' own events, and those that their handlers send.
func (p *program) deliverMail() {
	l := p.VM
	done := 0
	defer func() { p.memory.Mail = slices.Delete(p.memory.Mail, 0, done) }()
	for done < len(p.memory.Mail) {
		m := p.memory.Mail[done]
		done++
		data := p.Live(&m.Data, ecs.Entity{})
		if data == vm.Nil {
			data = l.NewTable(0)
		}
		p.Release(m.Data, ecs.Entity{})
		p.memory.Mail[done-1].Data = nil
		if m.To != (ecs.Entity{}) {
			l.SetNamed(data, l.Key(&p.keys.entity), bind.Entity(m.To))
			p.tellAndWake(m.To, m.Name, data)
		}
		p.callThese(p.topic(m.Name).handlers, m.Name, data)
	}
}

// restoration is what the event "restored" holds.
type restoration struct {
	// What could not come back under the code that runs now.
	Lost []string
}
