package script

import (
	"math"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/syntax"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Each tick asks every task whether its wait is over. But an event wakes its tasks at once,
// and finds them in the heap's table "awaited": by its name, then by the entity that it is
// to be about or false for any, and then as keys in the order that they began to wait.

func (p *program) waitAPI() []bind.Func {
	const timeout = " With a timeout in seconds, it gives up then and returns nil."
	return []bind.Func{
		def("shoal.wait(ticks?: integer)", bind.Ticking, "Suspends a coroutine of shoal.run for a number of ticks, or for one.", p.wait),
		def("shoal.sleep(seconds: number)", bind.Ticking, "Suspends a coroutine of shoal.run for a time, and at least one tick.", p.sleep),
		def("shoal.wait_until(condition: function, timeout?: number): any", bind.Ticking,
			"Calls a function now and on each tick, until it returns a true value, and returns that."+timeout, p.waitUntil),
		def("shoal.wait_for(event: string, timeout?: number): any", bind.Ticking, "Waits for the next event of a name, and returns it."+timeout,
			func(*vm.VM) int { return p.waitForEvent("shoal.wait_for", vm.False, 1) }),
		def("Entity:wait_for(event: string, timeout?: number): any", bind.Ticking,
			"Waits for the next event of a name that is about this entity, and returns it, or nil once the entity has gone."+timeout,
			func(*vm.VM) int { return p.waitForEvent("Entity:wait_for", p.entityArg("Entity:wait_for"), 2) }),
		def("Entity:wait(timeout?: number): true?", bind.Ticking, "Waits until this entity has gone, as a timer or a tween does when it ends."+timeout,
			func(*vm.VM) int { return p.waitForEnd("Entity:wait", p.entityArg("Entity:wait")) }),
		def("shoal.Task.wait(self: shoal.Task, timeout?: number): true?", bind.Ticking, "Waits until the coroutine has ended."+timeout,
			func(*vm.VM) int { return p.waitForEnd("Task:wait", p.taskArg()) }),
	}
}

// mustBeInTask raises an error unless what runs can wait.
func (p *program) mustBeInTask(call string) {
	if !p.task.IsTable() || p.thread != p.VM.Running() {
		p.VM.Raise("%s belongs in a coroutine of shoal.run", call)
	}
}

func (p *program) entityArg(call string) vm.Value {
	if p.VM.Arg(1).Type() != vm.TypeEntity {
		p.VM.Raise("%s: it is a method: call it with a colon", call)
	}
	return p.VM.Arg(1)
}

// timeArg returns an argument that is a time, or a default if it is nil.
func (p *program) timeArg(call string, i int, otherwise float64) float64 {
	v := p.VM.Arg(i)
	switch {
	case v == vm.Nil:
		return otherwise
	case !v.IsNumber():
		p.Check(bind.Within(call, bind.Wanted("number", v)))
	}
	return v.Float()
}

// suspend is the last act of a wait. It has the task resumed after so many ticks at most.
func (p *program) suspend(ticks float64) int {
	p.setTaskPart(p.task, taskWait, vm.Number(ticks))
	return p.VM.Yield(0)
}

// timeoutArg returns in ticks an argument that is an optional time.
func (p *program) timeoutArg(call string, i int) float64 {
	return math.Round(p.timeArg(call, i, math.Inf(1)) / p.step())
}

func (p *program) wait(l *vm.VM) int {
	p.mustBeInTask("shoal.wait")
	count := p.timeArg("shoal.wait", 1, 1)
	if count > 0 && count < 1 {
		l.Raise("shoal.wait counts ticks, and %s is a fraction of one: for seconds, use shoal.sleep", p.Describe(l.Arg(1)))
	}
	return p.suspend(float64(geom.Int32(count)))
}

// sleep carries over what rounding leaves, so that a loop of sleeps keeps time.
func (p *program) sleep(l *vm.VM) int {
	p.mustBeInTask("shoal.sleep")
	seconds := l.NumberArg(1)
	carried := ticks.Remainder(p.taskPart(p.task, taskCarried).Float())
	_, count := carried.Repeat(float32(min(seconds, math.MaxInt32)), float32(p.step()))
	p.setTaskPart(p.task, taskCarried, vm.Number(float64(carried)))
	return p.suspend(float64(count))
}

func (p *program) waitUntil(l *vm.VM) int {
	p.mustBeInTask("shoal.wait_until")
	if !l.Arg(1).IsFunction() {
		p.Check(bind.Within("shoal.wait_until", bind.Wanted("function", l.Arg(1))))
	}
	return p.waitForEnd("shoal.wait_until", l.Arg(1))
}

// waitForEnd waits for a condition, an entity or a task, unless that has come about already.
func (p *program) waitForEnd(call string, until vm.Value) int {
	p.mustBeInTask(call)
	timeout := p.timeoutArg(call, 2)
	if result := p.poll(until); result.Truth() {
		return p.VM.Return(result)
	}
	p.setTaskPart(p.task, taskUntil, until)
	return p.suspend(timeout)
}

// poll returns a true value if a condition holds, or an entity or a task has ended.
func (p *program) poll(until vm.Value) vm.Value {
	if e, ok := p.EntityOf(until); ok {
		return vm.Bool(!p.world.Alive(e))
	}
	if until.IsFunction() {
		defer p.VM.Unbind()
		return p.VM.Call(until)
	}
	return vm.Bool(!p.isRunning(until))
}

// advanceWait takes a tick off a task's wait, and reports whether that is over.
func (p *program) advanceWait(task vm.Value) bool {
	if until := p.taskPart(task, taskUntil); until != vm.False {
		result := p.poll(until)
		if !p.isRunning(task) { // the condition has ended it
			return false
		}
		if result.Truth() {
			p.setResults(task, result)
			return true
		}
	}
	left := p.taskPart(task, taskWait).Float() - 1
	if subject, ok := p.EntityOf(p.taskPart(task, taskSubject)); ok && !p.world.Alive(subject) {
		// The events of its last tick may be on their way, so they get one more.
		left = min(left, 1)
	}
	p.setTaskPart(task, taskWait, vm.Number(left))
	if left > 0 {
		return false
	}
	if p.taskPart(task, taskUntil) != vm.False || p.taskPart(task, taskEvent) != vm.False {
		p.setResults(task, vm.Nil)
	}
	return true
}

// waitForEvent waits for the event whose name is an argument, about a subject or with false any.
func (p *program) waitForEvent(call string, subject vm.Value, nameArg int) int {
	l := p.VM
	p.mustBeInTask(call)
	name := l.TypedArg(nameArg, vm.TypeString)
	p.Check(bind.Within(call, p.checkEventName(l.Text(name))))
	timeout := p.timeoutArg(call, nameArg+1)
	l.Set(p.inner(p.inner(p.RootAt(&p.keys.awaited), name), subject), p.task, vm.True)
	p.setTaskPart(p.task, taskEvent, name)
	p.setTaskPart(p.task, taskSubject, subject)
	return p.suspend(timeout)
}

// inner returns the table under a key of another. It makes one if there is none.
func (p *program) inner(outer, key vm.Value) vm.Value {
	t := p.VM.Get(outer, key)
	if !t.IsTable() {
		t = p.VM.NewTable(0)
		p.VM.Set(outer, key, t)
	}
	return t
}

// stopWaiting forgets all that a task waits for, but the time.
func (p *program) stopWaiting(task vm.Value) {
	l := p.VM
	p.setTaskPart(task, taskUntil, vm.False)
	name := p.taskPart(task, taskEvent)
	if !name.IsString() {
		return
	}
	subject := p.taskPart(task, taskSubject)
	p.setTaskPart(task, taskEvent, vm.False)
	p.setTaskPart(task, taskSubject, vm.False)
	bySubject := p.inner(p.RootAt(&p.keys.awaited), name)
	waiting := l.Get(bySubject, subject)
	if !waiting.IsTable() {
		return
	}
	l.Set(waiting, task, vm.Nil)
	if subject == vm.False {
		return
	}
	if first, _, _ := l.Next(waiting, 0); first == vm.Nil { // or the table would grow with every entity
		l.Set(bySubject, subject, vm.Nil)
	}
}

// isAwaited reports whether a task has ever waited for an event of a name.
func (p *program) isAwaited(name string) bool {
	return p.awaiting(name).IsTable()
}

// awaiting returns the tasks that wait for the events of a name, by subject, or nil.
func (p *program) awaiting(name string) vm.Value {
	awaited := p.RootAt(&p.keys.awaited)
	if _, names, _ := p.VM.Entries(awaited); len(names) == 0 {
		return vm.Nil
	}
	return p.VM.GetField(awaited, name)
}

// awaits reports whether a task may be waiting for an event about a subject, or with the
// zero entity about anything.
func (p *program) awaits(name string, subject ecs.Entity) bool {
	bySubject := p.awaiting(name)
	return bySubject.IsTable() && p.VM.Get(bySubject, subjectKey(subject)).IsTable()
}

func subjectKey(subject ecs.Entity) vm.Value {
	if subject == (ecs.Entity{}) {
		return vm.False
	}
	return bind.Entity(subject)
}

// wake hands an event to the tasks that [program.awaits] asks about. One that is frozen
// keeps it until it thaws.
func (p *program) wake(name string, subject ecs.Entity, event vm.Value) {
	if !p.awaits(name, subject) {
		return
	}
	// Take them all out first, so that one which waits again waits for the next event.
	l := p.VM
	bySubject := p.awaiting(name)
	waiting := l.Get(bySubject, subjectKey(subject))
	l.Set(bySubject, subjectKey(subject), vm.Nil)
	top := l.Top()
	l.Return(waiting, event) // which keeps them
	for task := range p.Pairs(waiting) {
		if !p.isRunning(task) || l.Status(p.taskPart(task, taskThread)) != vm.Suspended || p.taskPart(task, taskEvent) != l.String(name) {
			continue
		}
		p.stopWaiting(task)
		p.setTaskPart(task, taskWait, vm.Int(0))
		p.setResults(task, event)
		if !p.isFrozen(task) {
			p.resume(task)
		}
	}
	l.SetTop(top)
}

// waitedFor is the events that the scripts' text gives to wait_for.
type waitedFor struct {
	names map[string]bool
	any   bool // one is not a plain string
}

// mayBeAwaited reports whether any script could wait for an event of a name. Such an event
// is no misspelling, although nothing handles it.
func (p *program) mayBeAwaited(name string) bool {
	if p.waitedFor == nil {
		p.waitedFor = &waitedFor{names: map[string]bool{}}
		for _, file := range p.files.names(".lua") {
			text, _ := asset.ReadText(p.files.store.FS(), file) // one that cannot be read does not run
			p.waitedFor.add(string(text))
		}
	}
	return p.waitedFor.any || p.waitedFor.names[name]
}

func (w *waitedFor) add(source string) {
	calls := strings.Count(source, ".wait_for") + strings.Count(source, ":wait_for")
	for _, s := range syntax.Mentions(source) {
		if s.Receiver == "wait_for" || strings.HasSuffix(s.Receiver, ".wait_for") {
			w.names[s.Text] = true
			calls--
		}
	}
	w.any = w.any || calls > 0
}
