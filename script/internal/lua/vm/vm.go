package vm

import (
	"math"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit"
)

const defaultMaxHeap = 256 << 20

// Config sets up a machine. Its zero value works.
type Config struct {
	// MaxHeap is the most bytes that may be live: 256 MiB unless set, and at most 512.
	MaxHeap int
	// Host gives the fields of entities, views and userdata.
	Host Host
	// Source returns the code of a file that a tick had loaded, when a state is restored.
	Source func(file string) (*compile.Chunk, error)
	// Require runs a module that a tick had required, when a state is restored under changed
	// code. It must let the module change nothing but the heap.
	Require func(module string) error
	// Tier says when functions are compiled to machine code. No script can tell.
	Tier Tier
	// Poll, if set, is called after about each 100,000 units of budget. Its error stops the
	// scripts, as the end of the budget does.
	Poll func() error
	// Stress collects after each allocation, as soon as that is safe. It is for tests.
	Stress bool
}

// state is all of a machine's state that is outside its arena and its chunks.
type state struct {
	allocator
	serial  uint32 // of the newest object
	weakDue uint32 // the serial number at which weak tables are next cleared
	gone    uint32 // how many serial numbers had no object when they were last cleared

	globals, registry ref
	main, running     ref
	metatables        [types]ref
	names             [names]Value

	strings       ref
	stringBuckets uint32
	stringCount   uint32
	emptyShape    ref
	transitions   ref
	sharedShapes  uint32
}

// VM is one Lua machine. It is for one goroutine at a time.
type VM struct {
	memory
	frame             // the running call
	top, stackEnd ref // top is meant only in natives, in slow paths and after Many values
	// fuel is the budget, less what is set aside. A safepoint that finds it negative stops.
	fuel, aside int64
	// epoch changes whenever a watched table gains a key or another metatable.
	epoch uint32
	// A write to an object whose serial number is below barrier calls touch first.
	barrier uint32
	code    []instruction
	state
	exchange jit.Exchange

	arena     []Value
	used      bitmap
	chunks    []loaded            // by address
	functions []*compile.Function // of each instruction

	config    Config
	natives   []native
	nativeIDs map[string]NativeID
	columns   Columns    // nil if the host has none
	storages  []*Storage // by kind, once they have been needed
	bound     []*row

	hooking
	depth      uint32 // of calls from Go
	handling   bool   // an error's handler is running
	thrown     thrown
	protected  func()
	generation uint64
	pollAt     int64 // the budget below which Config.Poll is due
	tier       tier
	scratch    []byte
	collector  collector
	walker     walker
	tools      *tools // nil until one is used

	program *program
	history
	views  Views
	frames frameState

	gets, sets lookups
	rows       [ViewKinds]row
}

// New returns a machine with no libraries, and no limit to its budget.
func New(config Config) *VM {
	if config.MaxHeap <= 0 {
		config.MaxHeap = defaultMaxHeap
	}
	config.MaxHeap = min(max(config.MaxHeap, 1<<20), maxArena/2)
	vm := &VM{config: config, nativeIDs: map[string]NativeID{}, epoch: 1}
	vm.code = ownCode()
	vm.functions = make([]*compile.Function, len(vm.code))
	vm.program = &program{}
	vm.views = numberedViews{}
	if views, ok := config.Host.(Views); ok {
		vm.views = views
	}
	vm.columns, _ = config.Host.(Columns)
	vm.SetTier(config.Tier)
	vm.Register(nativeGone, func(*VM) int { return 0 })
	vm.resize(firstArena)
	vm.SetBudget(math.MaxInt64 / 2)
	vm.reset()
	return vm
}

// reset empties the heap.
func (vm *VM) reset() {
	vm.state = state{weakDue: minWeakPeriod}
	vm.hooking = hooking{}
	vm.chunks = nil
	clear(vm.used)
	vm.claim(granule, granule) // so that no object is at 0
	vm.rehashStrings(256)
	for n := range names {
		vm.names[n] = vm.String(n.String())
	}
	vm.transitions = vm.alloc(transitionBuckets * 4)
	clear(vm.refs(vm.transitions, transitionBuckets))
	vm.emptyShape = vm.newShape(0)
	vm.shape(vm.emptyShape).shared = true
	vm.globals = vm.NewLibrary().ref()
	vm.registry = vm.NewLibrary().ref()
	vm.main = vm.NewThread(Nil).ref()
	vm.switchTo(vm.main)
	vm.SetTop(0)
	vm.Set(vm.Registry(), vm.names[nameProtect], vm.NewFunction(vm.Register(nameProtect.String(), runProtected)))
}

// Globals returns the table of globals that new chunks get.
func (vm *VM) Globals() Value { return tagged(tagTable, vm.globals) }

// Registry returns a table that scripts cannot reach. The host keeps its values there, by
// keys that mean the same in every run.
func (vm *VM) Registry() Value { return tagged(tagTable, vm.registry) }

// Generation changes at each collection and restore. While it stays, so does the meaning of
// every Value, so a host may cache by them.
func (vm *VM) Generation() uint64 { return vm.generation }

// InFrame says whether what runs now is kept out of the state.
func (vm *VM) InFrame() bool { return vm.barrier != 0 }

// Serial returns the number that stands for an object's address, or 0 for other values.
func (vm *VM) Serial(v Value) uint32 {
	if !v.isObject() {
		return 0
	}
	return vm.object(v.ref()).serial
}

// SetBudget sets how much work may be done, in about instructions. Past that, scripts stop
// with an error that pcall cannot catch.
func (vm *VM) SetBudget(units int64) {
	// The first safepoint sees to whatever is due.
	vm.fuel = 0
	vm.aside = units
	vm.pollAt = max(units-pollPeriod, 0)
	vm.tier.schedule(units, coldPeriod)
}

// Budget returns what is left of the budget.
func (vm *VM) Budget() int64 { return vm.fuel + vm.aside }

// Charge takes a native's work from the budget, and raises an error if that is spent.
func (vm *VM) Charge(units int) {
	vm.fuel -= int64(units)
	if vm.Budget() < vm.pollAt {
		vm.poll()
	}
}

// pollPeriod is the most units of budget between two safepoints. Go cannot stop a goroutine
// that runs generated code, so that must return to it now and then.
const pollPeriod = 100_000

func (vm *VM) poll() {
	if vm.Budget() < 0 {
		vm.stop("the script has run for too long: is this an endless loop?")
	}
	vm.pollAt = max(vm.Budget()-pollPeriod, 0)
	if vm.config.Poll == nil {
		return
	}
	if err := vm.config.Poll(); err != nil {
		vm.stop(err.Error())
	}
}

// stop raises an error that no script can catch.
func (vm *VM) stop(why string) {
	vm.thrown = thrown{value: vm.String(vm.Place().Prefix() + why), fatal: true}
	panic(&vm.thrown)
}

// interrupt makes the next safepoint stop.
func (vm *VM) interrupt() {
	vm.aside += vm.fuel
	vm.fuel = 0
}

// safepoint runs when the fuel is spent, at the start of a function or of a loop's body.
// These are the only places where the machine collects of its own accord.
func (vm *VM) safepoint() {
	vm.top = vm.base + ref(vm.instruction(vm.pc).top)*word
	vm.Charge(0)
	weakDue := int32(vm.serial-vm.weakDue) >= 0 && vm.barrier == 0
	if weakDue || vm.wantsCollection() {
		vm.collect(weakDue)
		if vm.live > vm.config.MaxHeap {
			vm.Raise("not enough memory: scripts hold more than %d MiB", vm.config.MaxHeap>>20)
		}
	}
	budget := vm.Budget()
	if budget < vm.tier.sampleAt {
		vm.tier.sample(vm)
	}
	vm.aside = min(max(vm.pollAt, vm.tier.sampleAt), budget)
	vm.fuel = budget - vm.aside
	if vm.tools != nil {
		vm.tools.safepoint(vm)
	}
	if weakDue {
		vm.finalize()
	}
}
