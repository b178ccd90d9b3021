package script

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// A task is a coroutine that ticks resume; waits.go has what it can wait for. The tasks are a
// list in the heap, oldest first, and each is a list of these. False stands for nothing.
const (
	taskThread  = iota + 1 // false once it has been cancelled
	taskOwner              // an entity
	taskWait               // the ticks that are left, at most
	taskSince              // the tick in which it last ran, or -1
	taskCarried            // what rounding has left of its sleeps, in ticks
	taskUntil              // a condition, an entity or a task that it waits for
	taskEvent              // the name of an event that it waits for
	taskSubject            // the entity that the event is to be about
	taskArgs               // how many values follow, to resume it with
)

// A script's handle on a task is a userdata of this class, which keeps the task.
const taskClass = 2

func (p *program) taskAPI() []bind.Func {
	return []bind.Func{
		def("shoal.run(body: function, ...): shoal.Task", bind.Ticking|bind.Restoring,
			"Starts a coroutine that may wait, and runs it until it does. It is part of the world, so it goes on after a load or a rewind.",
			in2out1(func(body bind.LuaFunction, args bind.Borrowed[vm.Value]) vm.Value {
				return p.startTask(vm.False, body, args)
			})),
		def("Entity:run(body: fun(self: shoal.Entity, ...), ...): shoal.Task", bind.Ticking|bind.Restoring,
			"Starts a coroutine as shoal.run does, which waits while this entity is frozen and ends with it.",
			in3out1(func(e bind.Living, body bind.LuaFunction, args bind.Borrowed[vm.Value]) vm.Value {
				p.taskArgs = append(append(p.taskArgs[:0], bind.Entity(e.Entity)), args...)
				return p.startTask(bind.Entity(e.Entity), body, p.taskArgs)
			})),
		def("shoal.Task.cancel(self: shoal.Task)", bind.Ticking|bind.Restoring,
			"Ends the coroutine, if it has not ended. One that cancels itself ends at its next wait.", p.cancelTask),
		def("shoal.Task.running(self: shoal.Task): boolean", bind.Always, "Reports whether the coroutine has yet to end.",
			func(l *vm.VM) int { return l.Return(vm.Bool(p.isRunning(p.taskArg()))) }),
	}
}

// openTasks makes what the heap needs for tasks, once the API is in place.
func (p *program) openTasks() {
	l := p.VM
	p.RootAt(&p.keys.tasks)
	p.RootAt(&p.keys.awaited)
	p.resumer = p.Hold("resume", p.Native("vm.resume", resumeThread))
	l.SetField(p.RootAt(&p.keys.taskMeta), "__index", p.Field(p.Field(l.Globals(), "shoal"), "Task"))
}

// resumeThread resumes its first argument with the rest, and lets an error through.
func resumeThread(l *vm.VM) int { return l.Resume(l.TypedArg(1, vm.TypeThread), l.Top()-1, true) }

func (p *program) taskPart(task vm.Value, part int) vm.Value { return p.VM.Item(task, part) }

func (p *program) setTaskPart(task vm.Value, part int, v vm.Value) { p.VM.SetItem(task, part, v) }

// startTask runs a task up to its first wait, or after a restore leaves that to the next
// tick. It returns the handle.
func (p *program) startTask(owner vm.Value, body bind.LuaFunction, args []vm.Value) vm.Value {
	l := p.VM
	task := l.NewTable(taskArgs + max(len(args), 1))
	for i, part := range [...]vm.Value{l.NewThread(body.Value), owner, vm.Int(0), vm.Int(-1), vm.Int(0), vm.False, vm.False, vm.False} {
		l.SetItem(task, i+1, part)
	}
	p.setResults(task, args...)
	l.Append(p.RootAt(&p.keys.tasks), task)
	if p.Mode == bind.Ticking {
		p.resume(task)
	}
	handle := l.NewUserdata(taskClass, 0, task)
	l.SetMetatable(handle, p.RootAt(&p.keys.taskMeta))
	return handle
}

// taskArg returns the task whose handle is the first argument.
func (p *program) taskArg() vm.Value {
	l := p.VM
	if l.Arg(1).Type() == vm.TypeUserdata {
		if class, _, task := l.Userdata(l.Arg(1)); class == taskClass && task.IsTable() {
			return task
		}
	}
	l.Raise("this is a method of what shoal.run returns: call it with a colon")
	return vm.Nil
}

func (p *program) cancelTask(*vm.VM) int {
	task := p.taskArg()
	p.stopWaiting(task)
	p.setTaskPart(task, taskThread, vm.False)
	return 0
}

// setResults says what a task is next resumed with.
func (p *program) setResults(task vm.Value, values ...vm.Value) {
	p.setTaskPart(task, taskArgs, vm.Int(len(values)))
	for i, v := range values {
		p.setTaskPart(task, taskArgs+1+i, v)
	}
}

func (p *program) resume(task vm.Value) {
	const maxArgs = 1 << 18 // as many as a stack holds
	l := p.VM
	outerTask := p.task
	outerThread := p.thread
	defer func() {
		p.task = outerTask
		p.thread = outerThread
	}()
	p.task = task
	p.thread = p.taskPart(task, taskThread)
	p.stopWaiting(task)
	p.setTaskPart(task, taskWait, vm.Int(1)) // for a plain coroutine.yield
	p.setTaskPart(task, taskSince, vm.Number(float64(p.clock.Tick)))
	l.Push(p.resumer.Value())
	l.Push(p.thread)
	n := min(int(geom.Int32(p.taskPart(task, taskArgs).Float())), maxArgs)
	for i := range n {
		l.Push(p.taskPart(task, taskArgs+1+i))
		p.setTaskPart(task, taskArgs+1+i, vm.Nil)
	}
	p.setTaskPart(task, taskArgs, vm.Int(0))
	l.CallTop(1+max(n, 0), 0)
	l.Unbind()
}

// isRunning reports whether a task has yet to end.
func (p *program) isRunning(task vm.Value) bool {
	if !task.IsTable() {
		return false
	}
	thread := p.taskPart(task, taskThread)
	owner, owned := p.EntityOf(p.taskPart(task, taskOwner))
	return thread.Type() == vm.TypeThread && p.VM.Status(thread) != vm.Dead && (!owned || p.world.Alive(owner))
}

func (p *program) isFrozen(task vm.Value) bool {
	owner, owned := p.EntityOf(p.taskPart(task, taskOwner))
	return owned && p.frozen.Has(owner)
}

// runTasks resumes the tasks that are due, and drops those that have ended.
func (p *program) runTasks() {
	l := p.VM
	tasks := p.RootAt(&p.keys.tasks)
	now := vm.Number(float64(p.clock.Tick))
	ended := false
	for i := range l.Len(tasks) {
		task := l.Item(tasks, i+1)
		if !p.isRunning(task) {
			ended = true
		} else if p.taskPart(task, taskSince) != now && !p.isFrozen(task) && p.advanceWait(task) {
			p.resume(task)
		}
	}
	if !ended {
		return
	}

	// Close the gaps.
	kept := 0
	for i := range l.Len(tasks) {
		if task := l.Item(tasks, i+1); p.isRunning(task) {
			kept++
			l.Set(tasks, vm.Int(kept), task)
		} else if task.IsTable() {
			p.stopWaiting(task)
			p.setTaskPart(task, taskThread, vm.False) // so that a handle does not keep its stack
		}
	}
	for l.Len(tasks) > kept {
		l.Set(tasks, vm.Int(l.Len(tasks)), vm.Nil)
	}
}
