package script

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua51"
)

// task is a coroutine that waits in ticks. It is outside the world.
type task struct {
	lua51.Task
	body  *lua.LFunction
	owner ecs.Entity // if any
	wait  int        // ticks
	since uint64     // the tick in which it last ran
	done  bool
}

func (p *program) taskAPI() []bind.Func {
	return []bind.Func{
		def("shoal.run(body: function, ...)", bind.Ticking|bind.Restoring,
			"Starts a coroutine that may call shoal.wait. It is not part of the world: a load, a rewind or a reload ends it.",
			func(l *lua.LState, body *lua.LFunction, args ...lua.LValue) { p.startTask(l, ecs.Entity{}, body, args) }),
		def("Entity:run(body: fun(self: shoal.Entity, ...), ...)", bind.Ticking|bind.Restoring,
			"Starts a coroutine as shoal.run does, which waits while this entity is frozen and ends with it.",
			func(l *lua.LState, e bind.Living, body *lua.LFunction, args ...lua.LValue) {
				p.startTask(l, e.Entity, body, append([]lua.LValue{p.Entity(e.Entity)}, args...))
			}),
		def("shoal.wait(ticks?: integer)", bind.Ticking, "Suspends a coroutine of shoal.run for a number of ticks, or for one.", p.wait),
	}
}

// startTask runs a task up to its first wait, or after a restore leaves that to the next tick.
func (p *program) startTask(l *lua.LState, owner ecs.Entity, body *lua.LFunction, args []lua.LValue) {
	t := &task{Task: p.VM.NewTask(body, args...), body: body, owner: owner, since: ^uint64(0)}
	p.tasks = append(p.tasks, t)
	if p.Mode == bind.Ticking {
		p.resume(l, t)
	}
}

func (p *program) resume(l *lua.LState, t *task) {
	outer := p.task
	defer func() { p.task = outer }()
	p.task = t
	t.wait = 1
	t.since = p.clock.Tick
	p.Moves++
	t.done = true // if it fails
	t.done = t.Resume(l)
}

func (p *program) wait(l *lua.LState) int {
	if p.task == nil || !p.task.Running(l) {
		lua51.Raise(l, "shoal.wait belongs in a coroutine of shoal.run; for a wait that is saved, use shoal.after")
	}
	ticks := 1.0
	if l.Get(1) != lua.LNil {
		bind.Check(l, bind.Within("shoal.wait", bind.Read(p.Codec, l, l.Get(1), &ticks)))
	}
	p.task.wait = int(geom.Int32(ticks))
	l.SetTop(0)
	return lua51.Yield(l)
}

func (p *program) runTasks(l *lua.LState) {
	if len(p.tasks) == 0 {
		return
	}
	frozen := ecs.ReaderOf[ecs.Frozen](p.world)
	for _, t := range p.tasks {
		p.usesCoroutine(t.body)
		if t.since == p.clock.Tick { // begun in this tick, perhaps later in an earlier run of it
			continue
		}
		t.done = t.done || t.owner != ecs.Entity{} && !p.world.Alive(t.owner)
		if t.done || frozen.Has(t.owner) {
			continue
		}
		t.wait--
		if t.wait <= 0 {
			p.resume(l, t)
		}
	}
	p.tasks = slices.DeleteFunc(p.tasks, func(t *task) bool { return t.done })
}
