package vm

import "strconv"

// Host gives the fields of entities, views and userdata that have no __index or __newindex.
// Its methods may raise errors, but must not load code.
type Host interface {
	Index(object, key Value) Value
	SetIndex(object, key, v Value)
}

// Views is a [Host] that names its kinds of view. Hashes and saves then go by the names, so
// each machine may number them in its own way. A kind keeps its name for good.
type Views interface {
	ViewName(kind int) string
	// ViewKind says whether there is such a kind today. A saved view of any other becomes nil.
	ViewKind(name string) (kind int, ok bool)
}

// numberedViews is for a host whose kinds have the same numbers in every run.
type numberedViews struct{}

func (numberedViews) ViewName(kind int) string { return strconv.Itoa(kind) }

func (numberedViews) ViewKind(name string) (int, bool) {
	kind, err := strconv.Atoi(name)
	return kind, err == nil && kind >= 0 && kind < ViewKinds
}

func (vm *VM) isHosted(v Value) bool {
	t := v.Type()
	return vm.config.Host != nil && (t == TypeEntity || t == TypeView || t == TypeUserdata && !vm.IsProxy(v))
}

// How many bits an entity and a view can hold, and how many kinds of view there can be.
const (
	EntityBits = 48
	ViewBits   = 41
	ViewKinds  = 512
)

// Entity returns an entity as a value, which takes no memory. Its bits are the host's own,
// and must fit in [EntityBits].
func Entity(bits uint64) Value { return tagEntity<<48 | Value(bits)&(1<<EntityBits-1) }

// Entity returns the bits of an entity.
func (v Value) Entity() uint64 { return uint64(v) & (1<<EntityBits - 1) }

// View returns a value that stands for some of the host's memory, such as one component of
// one entity, and takes none itself. Its bits must fit in [ViewBits].
func View(kind int, bits uint64) Value {
	return tagView<<48 | Value(kind%ViewKinds)<<ViewBits | Value(bits)&(1<<ViewBits-1)
}

// View returns the kind and the bits of a view.
func (v Value) View() (kind int, bits uint64) {
	return int(v.viewKind()), uint64(v) & (1<<ViewBits - 1)
}

func (v Value) viewKind() uint64 { return uint64(v) >> ViewBits % ViewKinds }

// NewUserdata returns zeroed bytes in the arena, with a class of the host's choosing and one
// value that they keep alive. They are hashed as they are, so they hold no addresses.
func (vm *VM) NewUserdata(class uint32, size int, v Value) Value {
	vm.fuel -= tableCost
	r := vm.allocArray(sizeofUserdata, size, 1)
	*(*userdata)(vm.at(r)) = userdata{kind: kindUserdata, serial: vm.born(), size: uint32(size), class: class, value: v}
	clear(vm.bytes(r+sizeofUserdata, uint32(size)))
	return tagged(tagUserdata, r)
}

// Userdata returns what [VM.NewUserdata] made. The bytes are for reading, until the next
// allocation.
func (vm *VM) Userdata(v Value) (class uint32, data []byte, kept Value) {
	u := vm.userdata(vm.must(v, tagUserdata))
	return u.class, vm.bytes(v.ref()+sizeofUserdata, u.size), u.value
}

// EditUserdata returns a userdata's bytes for writing, until the next allocation.
func (vm *VM) EditUserdata(v Value) []byte {
	vm.touch(vm.must(v, tagUserdata))
	return vm.bytes(v.ref()+sizeofUserdata, vm.userdata(v.ref()).size)
}
