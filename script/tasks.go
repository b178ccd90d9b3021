package script

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// A task is a coroutine that waits in ticks. The tasks are a list in the heap, oldest first,
// and each is a list of these.
const (
	taskThread = iota + 1
	taskOwner  // an entity, or nobody
	taskWait   // the ticks that are left
	taskSince  // the tick in which it last ran, or -1
	taskArgs   // how many arguments follow, until it has begun
)

func (p *program) taskAPI() []bind.Func {
	return []bind.Func{
		def("shoal.run(body: function, ...)", bind.Ticking|bind.Restoring,
			"Starts a coroutine that may call shoal.wait. It is part of the world, so it goes on after a load or a rewind.",
			func(body bind.LuaFunction, args ...vm.Value) { p.startTask(ecs.Entity{}, body, args) }),
		def("Entity:run(body: fun(self: shoal.Entity, ...), ...)", bind.Ticking|bind.Restoring,
			"Starts a coroutine as shoal.run does, which waits while this entity is frozen and ends with it.",
			func(e bind.Living, body bind.LuaFunction, args ...vm.Value) {
				p.startTask(e.Entity, body, slices.Insert(args, 0, bind.Entity(e.Entity)))
			}),
		def("shoal.wait(ticks?: integer)", bind.Ticking, "Suspends a coroutine of shoal.run for a number of ticks, or for one.", p.wait),
	}
}

// resumeThread resumes its first argument with the rest, and lets an error through.
func resumeThread(l *vm.VM) int { return l.Resume(l.TypedArg(1, vm.TypeThread), l.Top()-1, true) }

// startTask runs a task up to its first wait, or after a restore leaves that to the next tick.
func (p *program) startTask(owner ecs.Entity, body bind.LuaFunction, args []vm.Value) {
	l := p.VM
	task := l.NewTable(taskArgs + len(args))
	l.Append(task, l.NewThread(body.Value))
	l.Append(task, bind.Nobody())
	l.Append(task, vm.Int(0))
	l.Append(task, vm.Int(-1))
	l.Append(task, vm.Int(len(args)))
	if owner != (ecs.Entity{}) {
		l.Set(task, vm.Int(taskOwner), bind.Entity(owner))
	}
	for i, arg := range args {
		l.Set(task, vm.Int(taskArgs+1+i), arg)
	}
	l.Append(p.Root("tasks"), task)
	if p.Mode == bind.Ticking {
		p.resume(task)
	}
}

func (p *program) resume(task vm.Value) {
	const maxArgs = 1 << 18 // as many as a stack holds
	l := p.VM
	outer := p.task
	defer func() { p.task = outer }()
	p.task = task
	l.Set(task, vm.Int(taskWait), vm.Int(1))
	l.Set(task, vm.Int(taskSince), vm.Number(float64(p.clock.Tick)))
	l.Push(p.resumer.Value())
	l.Push(l.Get(task, vm.Int(taskThread)))
	n := min(int(geom.Int32(l.Get(task, vm.Int(taskArgs)).Float())), maxArgs)
	for i := range n {
		l.Push(l.Get(task, vm.Int(taskArgs+1+i)))
		l.Set(task, vm.Int(taskArgs+1+i), vm.Nil)
	}
	l.Set(task, vm.Int(taskArgs), vm.Int(0))
	l.CallTop(1+max(n, 0), 0)
	l.Unbind()
}

func (p *program) wait(l *vm.VM) int {
	if !p.task.IsTable() || l.Get(p.task, vm.Int(taskThread)) != l.Running() {
		l.Raise("shoal.wait belongs in a coroutine of shoal.run")
	}
	ticks := vm.Int(1)
	if l.Arg(1) != vm.Nil {
		ticks = l.Arg(1)
	}
	if !ticks.IsNumber() {
		p.Check(bind.Within("shoal.wait", bind.Wanted("number", ticks)))
	}
	if x := ticks.Float(); x > 0 && x < 1 {
		l.Raise("shoal.wait counts ticks, and %s is a fraction of one: for seconds, use shoal.sleep", p.Describe(ticks))
	}
	l.Set(p.task, vm.Int(taskWait), vm.Int(int(geom.Int32(ticks.Float()))))
	return l.Yield(0)
}

// isWaiting reports whether a task can go on.
func (p *program) isWaiting(task vm.Value) bool {
	if !task.IsTable() {
		return false
	}
	thread := p.VM.Get(task, vm.Int(taskThread))
	owner, _ := p.EntityOf(p.VM.Get(task, vm.Int(taskOwner)))
	return thread.Type() == vm.TypeThread && p.VM.Status(thread) == vm.Suspended && (owner == ecs.Entity{} || p.world.Alive(owner))
}

func (p *program) runTasks() {
	l := p.VM
	tasks := p.Root("tasks")
	now := vm.Number(float64(p.clock.Tick))
	for i := range l.Len(tasks) {
		task := l.Get(tasks, vm.Int(i+1))
		if !p.isWaiting(task) || l.Get(task, vm.Int(taskSince)) == now {
			continue
		}
		if owner, _ := p.EntityOf(l.Get(task, vm.Int(taskOwner))); p.frozen.Has(owner) {
			continue
		}
		left := l.Get(task, vm.Int(taskWait)).Float() - 1
		l.Set(task, vm.Int(taskWait), vm.Number(left))
		if !(left > 0) {
			p.resume(task)
		}
	}

	// Close the gaps that the ended leave.
	kept := 0
	for i := range l.Len(tasks) {
		if task := l.Get(tasks, vm.Int(i+1)); p.isWaiting(task) {
			kept++
			l.Set(tasks, vm.Int(kept), task)
		}
	}
	for l.Len(tasks) > kept {
		l.Set(tasks, vm.Int(l.Len(tasks)), vm.Nil)
	}
}
