package vm

// name is a string that the machine keeps at hand.
type name uint8

const (
	nameAdd name = iota // in the order of the operations
	nameSub
	nameMul
	nameDiv
	nameMod
	namePow
	nameNegate
	nameIndex
	nameNewIndex
	nameCall
	nameConcat
	nameLength
	nameEqual
	nameLess
	nameLessEq
	nameMode
	nameToString
	nameNoMemory
	nameHandlerFailed
	nameProtect
	nameProxies
	nameHooks
	nameTypes // and one for each type
	names     = nameTypes + name(types)
)

func (n name) String() string {
	if n >= nameTypes {
		return Type(n - nameTypes).String()
	}
	return [nameTypes]string{
		"__add", "__sub", "__mul", "__div", "__mod", "__pow", "__unm", "__index", "__newindex", "__call", "__concat",
		"__len", "__eq", "__lt", "__le", "__mode", "__tostring", "not enough memory", "error in error handling", "vm.protect",
		"vm.proxies", "vm.hooks",
	}[n]
}

// maxChain is how many tables a lookup may pass through, as in Lua 5.1.
const maxChain = 100

// TypeName returns what Lua's type does.
func (vm *VM) TypeName(v Value) Value { return vm.names[nameTypes+name(v.Type())] }

// metaLink returns where a value's metatable is kept.
func (vm *VM) metaLink(v Value) *ref {
	switch v >> 48 {
	case tagTable:
		return &vm.table(v.ref()).meta
	case tagUserdata:
		return &vm.userdata(v.ref()).meta
	}
	return &vm.metatables[v.Type()]
}

// Metatable returns a value's metatable, or Nil.
func (vm *VM) Metatable(v Value) Value {
	if meta := *vm.metaLink(v); meta != 0 {
		return tagged(tagTable, meta)
	}
	return Nil
}

// SetMetatable gives a table or a userdata a metatable, or Nil. For any other value it sets
// that of the whole type.
func (vm *VM) SetMetatable(v, meta Value) {
	if v.isObject() {
		vm.touch(v.ref())
	}
	if v.IsTable() {
		vm.reshaped(vm.table(v.ref()))
	}
	*vm.metaLink(v) = 0
	if meta != Nil {
		*vm.metaLink(v) = meta.ref()
	}
}

// Metafield returns a field of a value's metatable, or Nil.
func (vm *VM) Metafield(v Value, field string) Value {
	if meta := vm.Metatable(v); meta != Nil {
		return vm.GetField(meta, field)
	}
	return Nil
}

func (vm *VM) metamethod(v Value, n name) Value {
	if meta := *vm.metaLink(v); meta != 0 {
		return vm.slotValue(meta, vm.names[n])
	}
	return Nil
}

// either returns the metamethod of the first operand that has one.
func (vm *VM) either(x, y Value, n name) Value {
	if handler := vm.metamethod(x, n); handler != Nil {
		return handler
	}
	return vm.metamethod(y, n)
}

// both returns the metamethod that two operands share.
func (vm *VM) both(x, y Value, n name) Value {
	if handler := vm.metamethod(x, n); handler != Nil && handler == vm.metamethod(y, n) {
		return handler
	}
	return Nil
}

// resolveGet follows __index. It returns the value and Nil, or else an object and the
// function to call on it. The register is for messages.
func (vm *VM) resolveGet(object, key Value, register int) (v, handler Value) {
	for range maxChain {
		if object.IsTable() {
			if v := vm.Get(object, key); v != Nil {
				return v, Nil
			}
		}
		handler := vm.metamethod(object, nameIndex)
		switch {
		case handler.IsFunction():
			return object, handler
		case handler != Nil:
			object = handler
		case object.IsTable():
			return Nil, Nil
		case vm.isHosted(object):
			return vm.config.Host.Index(object, key), Nil
		default:
			vm.typeError("index", object, register)
		}
	}
	vm.Raise("loop in gettable")
	return Nil, Nil
}

// resolveSet follows __newindex. It returns the object that takes the write, and the
// function to call on it or Nil.
func (vm *VM) resolveSet(object, key Value, register int) (target, handler Value) {
	for range maxChain {
		handler := vm.metamethod(object, nameNewIndex)
		switch {
		case object.IsTable() && (handler == Nil || vm.Get(object, key) != Nil):
			return object, Nil
		case handler.IsFunction():
			return object, handler
		case handler != Nil:
			object = handler
		case vm.isHosted(object):
			return object, Nil
		default:
			vm.typeError("index", object, register)
		}
	}
	vm.Raise("loop in settable")
	return Nil, Nil
}

// store writes to what resolveSet has found.
func (vm *VM) store(target, key, v Value) {
	if target.IsTable() {
		vm.Set(target, key, v)
	} else {
		vm.config.Host.SetIndex(target, key, v)
	}
}

// Index returns object[key], with metamethods.
func (vm *VM) Index(object, key Value) Value {
	v, handler := vm.resolveGet(object, key, -1)
	if handler != Nil {
		return vm.Call(handler, v, key)
	}
	return v
}

// SetIndex sets object[key], with metamethods.
func (vm *VM) SetIndex(object, key, v Value) {
	target, handler := vm.resolveSet(object, key, -1)
	if handler != Nil {
		vm.Call(handler, target, key, v)
	} else {
		vm.store(target, key, v)
	}
}
