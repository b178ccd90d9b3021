package vm

import (
	"unsafe"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit"
)

// Columns is a [Host] that says where its memory is, so that the machine can reach the fields
// of entities and views by itself. Its methods raise no errors, take nothing from the budget,
// and give the same answer for a kind and a key for as long as the machine lasts.
type Columns interface {
	// Access returns the way to a field of an entity or a view, if it needs no call.
	Access(object, key Value) (Access, bool)
	// Method returns the function that all entities have under a key, or Nil. It lasts for a
	// [VM.Generation].
	Method(key Value) Value
	// Loop returns the components that an iterator gives, if it is one of shoal.each.
	Loop(f Value) []Access
}

// Access describes a field in the host's memory. The machine's use of that is safe if it is true.
type Access = jit.Access

// Storage describes where the host keeps the values of one kind, and must be true likewise.
type Storage = jit.Storage

// The types of the fields that an [Access] leads to.
const (
	Float32 = jit.Float32
	Float64 = jit.Float64
	Int32   = jit.Int32
	Boolean = jit.Bool
	Struct  = jit.Struct
)

// IndexBits is how many of the low bits of an entity or a view are its index in a [Storage].
// Its generation follows.
const IndexBits = 24

// row is where the view of one kind that was last bound has its fields.
type row struct {
	readable, writable Value
	data               unsafe.Pointer
}

// Bind says where a view's fields are, until the next Bind of its kind or [VM.Unbind]. Until
// then the interpreter reads and writes its floats with no look-up, unless they hold or are
// given NaN. A host binds each view that an iterator yields.
func (vm *VM) Bind(v Value, data unsafe.Pointer, writable bool) {
	r := &vm.rows[v.viewKind()]
	if r.data == nil {
		vm.bound = append(vm.bound, r)
	}
	*r = row{readable: v, data: data}
	if writable {
		r.writable = v
	}
}

// Unbind forgets every [VM.Bind]. A host calls it before its memory moves.
func (vm *VM) Unbind() {
	for _, r := range vm.bound {
		*r = row{}
	}
	vm.bound = vm.bound[:0]
}

// bindIn binds the view that an entity's bits have in a storage, and returns it, or else Nil.
func (vm *VM) bindIn(s *Storage, bits uint64) Value {
	data := s.Fixed
	if s.Index != nil {
		data = s.Index.Find(bits>>IndexBits<<32|bits%(1<<IndexBits), s.Size)
	}
	if data == nil || bits >= 1<<ViewBits {
		return Nil
	}
	if s.Index != nil {
		data = unsafe.Add(data, s.Offset)
	}
	v := View(s.Kind, bits)
	vm.Bind(v, data, *s.Mode&s.Writable != 0)
	return v
}

// rebind binds a view for which some inline cache has been filled. It says whether that has
// changed anything.
func (vm *VM) rebind(v Value) bool {
	kind, bits := v.View()
	return vm.rows[kind].readable != v && vm.bindIn(vm.storages[kind], bits) != Nil
}

// Neither of these can equal a table's guard, whose refs are even.
const entityGuard = 1

func viewGuard(v Value) uint64 { return uint64(v)>>ViewBits<<2 | 3 }

// access asks the host for the way to a field.
func (vm *VM) access(object, key Value) (Access, bool) {
	if vm.columns == nil {
		return Access{}, false
	}
	return vm.columns.Access(object, key)
}

func (vm *VM) keepStorage(s *Storage) {
	if more := s.Kind + 1 - len(vm.storages); more > 0 {
		vm.storages = append(vm.storages, make([]*Storage, more)...)
	}
	vm.storages[s.Kind] = s
}

func (vm *VM) cacheView(in *instruction, v Value) {
	if in.guard == viewGuard(v) || in.op == compile.Method || in.epoch == uint32(viewGuard(v)) {
		return
	}
	a, ok := vm.access(v, in.k)
	if !ok || a.Type > Float64 {
		in.guard = 0
		in.epoch = uint32(viewGuard(v)) // so as not to ask again
		return
	}
	vm.keepStorage(a.From)
	in.guard = viewGuard(v)
	in.mode = viewField + cacheMode(a.Type)
	in.j = a.Offset
}

// getPart runs a GetField of an entity, which is most often for one of its components.
func (vm *VM) getPart(in *instruction, entity Value) {
	if in.guard == entityGuard && in.mode == entityPart {
		if v := vm.bindIn(vm.storages[in.j], entity.Entity()); v != Nil {
			*vm.register(in.a) = v
			vm.pc += stride
			return
		}
	}
	vm.step()
}

// indexEntity reads a field of an entity, through the inline cache if the key is a name.
func (vm *VM) indexEntity(in *instruction, entity, key Value) Value {
	if in.op != compile.GetField && in.op != compile.Method || vm.columns == nil {
		return vm.config.Host.Index(entity, key)
	}
	if in.guard != entityGuard {
		vm.cacheEntity(in, entity)
	}
	switch in.mode {
	case entityMethod:
		return tagged(tagFunction, ref(in.j))
	case entityPart:
		if v := vm.bindIn(vm.storages[in.j], entity.Entity()); v != Nil {
			return v
		}
	}
	return vm.config.Host.Index(entity, key)
}

func (vm *VM) cacheEntity(in *instruction, entity Value) {
	in.guard = entityGuard
	in.mode = missing
	if f := vm.columns.Method(in.k); f.IsFunction() {
		in.mode = entityMethod
		in.j = int32(f.ref())
	} else if a, ok := vm.columns.Access(entity, in.k); ok {
		vm.keepStorage(a.To)
		in.mode = entityPart
		in.j = int32(a.To.Kind)
	}
}
