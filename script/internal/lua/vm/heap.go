package vm

import "math/bits"

const (
	// granule is the unit of allocation. The bitmap has a bit for each.
	granule = 16
	// maxSmall is the most that is allocated by bumping through a hole.
	maxSmall = 256
	// maxClaim is how much of a hole is taken for that at once.
	maxClaim = 16 << 10
	// minAllowance is the least that is allocated between two collections, under the default
	// limit. A machine with a lower one is one of many, and gets less.
	minAllowance = 512 << 10
	// libraries is about what every heap holds. It earns no allowance, so that small games stay small.
	libraries  = 64 << 10
	firstArena = 64 << 10
	// maxArena keeps offsets, and sums of two, within 32 bits.
	maxArena = 1 << 30
)

// allocator hands out the holes that the last collection left, and then fresh memory.
type allocator struct {
	bump, limit ref // what is left of the hole in use
	end         ref // all from here on is fresh
	// cursors has, for each power of two, the granule below which no hole is worth trying.
	cursors   [32]uint32
	live      int // bytes, at the last collection
	allocated int // bytes claimed since
}

func rounded(size ref) ref { return (size + granule - 1) &^ (granule - 1) }

// alloc returns memory that is not cleared. It never collects, but may ask for a collection
// at the next safepoint, and may move the arena.
func (vm *VM) alloc(size ref) ref {
	r := vm.bump
	vm.bump += rounded(size)
	if vm.bump > vm.limit {
		return vm.refill(r, size)
	}
	return r
}

// allocArray is alloc for a size that a script chooses.
func (vm *VM) allocArray(header ref, count, each int) ref {
	if count > vm.config.MaxHeap/each {
		vm.outOfMemory()
	}
	return vm.alloc(header + ref(count*each))
}

func (vm *VM) refill(bump, size ref) ref {
	vm.bump = bump
	size = rounded(size)
	if size > maxSmall || vm.config.Stress {
		r, _ := vm.claim(size, size)
		return r
	}
	r, claimed := vm.claim(size, maxClaim)
	vm.bump = r + size
	vm.limit = r + claimed
	return r
}

// claim takes between minSize and maxSize bytes.
func (vm *VM) claim(minSize, maxSize ref) (r, size ref) {
	r, size = vm.findHole(minSize, maxSize)
	if size == 0 {
		r = vm.end
		size = maxSize
		vm.extend(int(r) + int(size))
	}
	vm.used.fill(r, size)
	vm.allocated += int(size)
	if vm.wantsCollection() {
		vm.interrupt()
	}
	if vm.config.Stress && len(vm.arena)*word <= 4*firstArena {
		vm.resize(len(vm.arena) * word) // shows up pointers that were kept
	}
	return r, size
}

func (vm *VM) wantsCollection() bool {
	// Near the limit, collect sooner, so that the arena need not be twice as large.
	allowance := min(vm.live-libraries, vm.config.MaxHeap/4)
	least := minAllowance
	if vm.config.MaxHeap < defaultMaxHeap {
		least = vm.config.MaxHeap / 1024
	}
	return vm.allocated > max(allowance, least) || vm.config.Stress && vm.allocated > 0
}

func (vm *VM) findHole(minSize, maxSize ref) (r, size ref) {
	cursor := &vm.cursors[bits.Len32(uint32(max(minSize, maxSmall)-1))]
	end := uint32(vm.end / granule)
	for *cursor < end {
		from := vm.used.seek(*cursor, end, false)
		*cursor = vm.used.seek(from, min(end, from+uint32(maxSize/granule)), true)
		if size := ref(*cursor-from) * granule; size >= minSize {
			return ref(from) * granule, size
		}
	}
	return 0, 0
}

func (vm *VM) extend(end int) {
	ceiling := min(2*vm.config.MaxHeap, maxArena)
	if end > ceiling {
		vm.outOfMemory()
	}
	// A spare granule keeps the address just past an object inside the arena.
	if size := len(vm.arena) * word; end+granule > size {
		more := size
		if size < minAllowance { // it is cheap to copy, and most heaps stay small
			more = size / 4
		}
		vm.resize(max(min(size+more, ceiling), end+granule))
	}
	vm.end = ref(end)
}

func (vm *VM) resize(size int) {
	const perWord = 64 * granule
	size = (size + perWord - 1) / perWord * perWord
	arena := make([]Value, size/word)
	copy(arena, vm.arena[:vm.end/word])
	vm.arena = arena
	vm.memory = memoryOf(arena)
	*(*ref)(vm.start) = ref(size)
	vm.used = append(vm.used, make(bitmap, size/perWord-len(vm.used))...)
}

func (vm *VM) outOfMemory() {
	vm.allocated = maxArena // so that the next safepoint collects
	vm.interrupt()
	vm.Throw(vm.names[nameNoMemory])
}

// born returns the serial number of a new object. Serial numbers are also the clock by
// which weak tables are cleared.
func (vm *VM) born() uint32 {
	vm.serial++
	if vm.serial == vm.weakDue {
		vm.interrupt()
	}
	return vm.serial
}

// bitmap has a bit for each granule.
type bitmap []uint64

func (b bitmap) has(r ref) bool { return b[r/granule/64]>>(r/granule%64)&1 != 0 }

func (b bitmap) set(r ref) { b[r/granule/64] |= 1 << (r / granule % 64) }

func (b bitmap) fill(r, size ref) {
	at := r / granule
	n := rounded(size) / granule
	for at%64+n > 64 {
		b[at/64] |= ^uint64(0) << (at % 64)
		n -= 64 - at%64
		at += 64 - at%64
	}
	b[at/64] |= (1<<n - 1) << (at % 64)
}

// seek returns the first granule from one on whose bit is as wanted, or end.
func (b bitmap) seek(from, end uint32, want bool) uint32 {
	for from < end {
		w := b[from/64]
		if !want {
			w = ^w
		}
		w >>= from % 64
		if w != 0 {
			return min(from+uint32(bits.TrailingZeros64(w)), end)
		}
		from += 64 - from%64
	}
	return end
}
