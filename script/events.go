package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/script/internal/bind"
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
		{name: restoredEvent},
		{name: savedEvent, data: reflect.TypeFor[saveOutcome]()},
		{name: loadedEvent, data: reflect.TypeFor[saveOutcome]()},
		{name: joinedEvent, data: reflect.TypeFor[netplay.Joined](), network: true},
		{name: leftEvent, data: reflect.TypeFor[netplay.Left](), network: true},
	}
}

type handler struct {
	scenes []string
	run    *lua.LFunction
}

type handlerOptions struct {
	bind.ByName
	// It is called only while one of these is on top.
	Scene []string `lua:"string|string[]"`
}

func (p *program) eventAPI() []bind.Func {
	return []bind.Func{
		def("shoal.on(event, options?, handler: fun(event: any))", bind.Loading,
			"Calls a function for each event of a name. Those of Go begin with a capital. \"start\" comes once, before the\n"+
				"first tick; \"reloaded\" after a hot reload; \"restored\" after a load or a rewind, and may not change the world.", p.on),
		def("shoal.emit(event, data?: table)", bind.Ticking, "Sends an event, of Go's or of the game's own. It is handled later in this tick, or early in the next.",
			func(l *lua.LState, name string, data lua.LValue) error { return p.emit(l, ecs.Entity{}, name, data) }),
		def("Entity:emit(event, data?: table)", bind.Ticking, "Sends an event about this entity, which its script gets too.",
			func(l *lua.LState, e bind.Living, name string, data lua.LValue) error {
				return p.emit(l, e.Entity, name, data)
			}),
		def("shoal.after(seconds, event, data?)", bind.Ticking, "Sends an event later. It returns the timer: despawn that to cancel it.",
			func(seconds float64, name string, data *bind.Table) (ecs.Entity, error) {
				return p.startTimer(seconds, false, message{Name: name, Data: data})
			}),
		def("shoal.every(seconds, event, data?)", bind.Ticking, "Sends an event again and again. It returns the timer.",
			func(seconds float64, name string, data *bind.Table) (ecs.Entity, error) {
				return p.startTimer(seconds, true, message{Name: name, Data: data})
			}),
		def("Entity:after(seconds, event, data?)", bind.Ticking, "Sends an event about this entity later, if it still lives. It returns the timer.",
			func(e bind.Living, seconds float64, name string, data *bind.Table) (ecs.Entity, error) {
				return p.startTimer(seconds, false, message{name, e.Entity, data})
			}),
		def("Entity:every(seconds, event, data?)", bind.Ticking, "Sends an event about this entity again and again. It returns the timer.",
			func(e bind.Living, seconds float64, name string, data *bind.Table) (ecs.Entity, error) {
				return p.startTimer(seconds, true, message{name, e.Entity, data})
			}),
		def("shoal.command(name, handler: fun(data: table, player: integer))", bind.Loading,
			"Says what a tick does with a command from shoal.send.", p.declareCommand),
		def("shoal.send(command, data?)", bind.Framing,
			"Sends a command to the next tick. It is how a menu changes the world, and it is recorded with the input.", p.send),
	}
}

func (h *host) goEvent(name string) *goEvent {
	for _, b := range h.bindings {
		if b.event != nil && b.event.name == name {
			return b.event
		}
	}
	return nil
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
	if bind.IsComponentName(name) && p.goEvent(name) == nil {
		return fmt.Errorf("%w; a game's own events begin in lower case", unknown("event", name, p.eventNames()))
	}
	return nil
}

// isHeard reports whether any script has a handler for an event.
func (p *program) isHeard(name string) bool {
	for _, handlers := range p.scripts {
		if handlers[name] != nil {
			return true
		}
	}
	return len(p.handlers[name]) > 0
}

func (p *program) checkSendable(name string) error {
	reserves := func(e engineEvent) bool { return e.name == name && (!e.network || p.network != nil) }
	switch {
	case name == "tick" || slices.ContainsFunc(engineEvents(), reserves):
		return fmt.Errorf("only the engine sends %q", name)
	case p.goEvent(name) != nil:
		return fmt.Errorf("a timer cannot send %s, an event of Go's: send one of your own, and emit it from there", name)
	case !p.isHeard(name):
		return unknown("handler for the event", name, p.eventNames())
	}
	return nil
}

func (p *program) on(l *lua.LState, name string, o handlerOptions, run *lua.LFunction) error {
	if name == "tick" {
		return errors.New("to run on each tick, use shoal.system")
	}
	if err := p.checkEventName(name); err != nil {
		return err
	}
	p.checkScenes(l, o.Scene)
	p.listeners = append(p.listeners, listener{placeOf(l), name})
	p.handlers[name] = append(p.handlers[name], handler{o.Scene, run})
	return nil
}

func (p *program) callHandlers(l *lua.LState, name string, args ...lua.LValue) {
	for _, h := range p.handlers[name] {
		if p.inScenes(h.scenes, false) {
			p.invoke(l, h.run, args...)
		}
	}
}

func (p *program) emit(l *lua.LState, to ecs.Entity, name string, data lua.LValue) error {
	p.VM.Charge(spawnCost)
	if event := p.goEvent(name); event != nil {
		value := reflect.New(event.typ).Elem()
		if subject := subjectOf(value); subject != nil {
			*subject = to
		}
		if data != lua.LNil {
			if err := p.FromLua(l, data, value); err != nil {
				return bind.Within(name, err)
			}
		}
		event.send(p.world, value)
		return nil
	}
	m := message{Name: name, To: to}
	err := p.checkSendable(name)
	if err == nil && data != lua.LNil {
		err = bind.Read(p.Codec, l, data, &m.Data)
	}
	if err == nil {
		p.memory.Mail = append(p.memory.Mail, m)
	}
	return err
}

// subjectOf returns the entity that an event of Go's is about: its first such field.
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

// deliverMail handles the scripts' own events, and those that their handlers send.
func (p *program) deliverMail(l *lua.LState) {
	for len(p.memory.Mail) > 0 {
		m := p.memory.Mail[0]
		p.memory.Mail = p.memory.Mail[1:]
		data := p.CopyTable(m.Data)
		if m.To != (ecs.Entity{}) {
			data.RawSetString("entity", p.Entity(m.To))
		}
		p.tell(l, m.To, m.Name, data)
		p.callHandlers(l, m.Name, data)
	}
	p.memory.Mail = nil
}

// deliverSystem is [Deliver]. It reads every event that scripts could hear, so what
// waits in the world does not depend on which they do.
func (h *host) deliverSystem(s *app.Setup) func() {
	newborns := ecs.NodesOf[entityRow](s.World(), ecs.With[newborn]())
	var names []string
	var readers []func() reflect.Value
	for _, b := range h.bindings {
		if b.event != nil && !slices.Contains(names, b.event.name) {
			names = append(names, b.event.name)
			readers = append(readers, b.event.listen(s))
		}
	}
	body := func(p *program, l *lua.LState) {
		p.awakenAll(l, newborns)
		for i, read := range readers {
			if events := read(); events.Len() > 0 && p.isHeard(names[i]) {
				for j := range events.Len() {
					p.deliver(l, names[i], events.Index(j))
				}
			}
		}
		p.deliverMail(l)
	}
	return func() { s.Fail(h.run(bind.Ticking, body)) }
}

// deliver hands an event of Go's to the script of what it is about, and then to the
// handlers for all.
func (p *program) deliver(l *lua.LState, name string, event reflect.Value) {
	if event.Type().Implements(reflect.TypeFor[contactEvent]()) {
		p.tellBoth(l, name, event)
	} else if subject := subjectOf(event); subject != nil && p.scripts[p.scriptName(*subject)][name] != nil {
		p.tell(l, *subject, name, p.ToLua(event))
	}
	if len(p.handlers[name]) > 0 {
		p.callHandlers(l, name, p.ToLua(event))
	}
}

func (p *program) startTimer(seconds float64, repeat bool, m message) (ecs.Entity, error) {
	if !(seconds >= 0) {
		return ecs.Entity{}, errors.New("the time must be 0 or more")
	}
	if err := p.checkSendable(m.Name); err != nil {
		return ecs.Entity{}, err
	}
	p.VM.Charge(spawnCost)
	t := timer{Left: max(1, int(geom.Int32(math.Round(seconds/p.step())))), Message: m}
	if repeat {
		t.Period = float32(seconds)
		t.Left = max(1, int(t.Remainder.Start(t.Period, float32(p.step()))))
		t.Every = t.Left
	}
	e := ecs.BundleOf[struct{ Timer timer }](p.world).Spawn(struct{ Timer timer }{t})
	p.tree.Attach(e, m.To)
	return e, nil
}

func (p *program) advanceTimer(e ecs.Entity) {
	t := p.timers.Get(e)
	t.Left--
	if t.Left > 0 {
		return
	}
	times, wait := t.Remainder.Repeat(t.Period, float32(p.step()))
	for range times {
		p.memory.Mail = append(p.memory.Mail, message{t.Message.Name, t.Message.To, t.Message.Data.Clone()})
	}
	t.Left = cmp.Or(int(wait), t.Every)
	if t.Every == 0 {
		p.world.Despawn(e)
	}
}

func (p *program) declareCommand(name string, run *lua.LFunction) error {
	if p.commands[name] != nil {
		return fmt.Errorf("command %q is defined twice", name)
	}
	p.commands[name] = run
	return nil
}

func (p *program) send(name string, data *bind.Table) error {
	if p.commands[name] == nil {
		return unknown("command", name, slices.Collect(maps.Keys(p.commands)))
	}
	if p.network != nil {
		return input.SenderOf[request](p.world).Send(request{name, data.AppendParts(nil)})
	}
	return input.SenderOf[command](p.world).Send(command{name, data})
}

// runCommands skips those that it does not know, which may come from the network.
func (p *program) runCommands(l *lua.LState) {
	for player, c := range p.orders.All() {
		if run := p.commands[c.Name]; run != nil {
			p.invoke(l, run, p.CopyTable(c.Data), lua.LNumber(player+1))
		}
	}
}
