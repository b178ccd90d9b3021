package schema

import (
	"reflect"
	"unsafe"
)

// Alloc returns n zero values. It is never nil.
func (t *Type) Alloc(n int) unsafe.Pointer {
	switch {
	case t.pointers == nil:
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (uintptr(n)*t.Size+7)/8)))
	case n == 1: // a slice would cost a look-up of its type, and a header on the heap
		return reflect.New(t.Go).UnsafePointer()
	}
	return reflect.MakeSlice(reflect.SliceOf(t.Go), n, n).UnsafePointer()
}

// At returns the address of value i of the array at p, which must have it.
func (t *Type) At(p unsafe.Pointer, i int) unsafe.Pointer { return unsafe.Add(p, uintptr(i)*t.Size) }

// Value returns the value at p as one that can be set.
func (t *Type) Value(p unsafe.Pointer) reflect.Value { return reflect.NewAt(t.Go, p).Elem() }

func (t *Type) bytes(p unsafe.Pointer, n int) []byte {
	return unsafe.Slice((*byte)(p), uintptr(n)*t.Size)
}

// Copy assigns n values, as Go's = does. The ranges are the same or apart.
func (t *Type) Copy(dst, src unsafe.Pointer, n int) {
	if t.pointers == nil {
		copy(t.bytes(dst, n), t.bytes(src, n))
		return
	}
	// Pointers are written as pointers, so each gets its write barrier.
	at := uintptr(0)
	for range n {
		for _, isPointer := range t.pointers {
			if isPointer {
				*(*unsafe.Pointer)(unsafe.Add(dst, at)) = *(*unsafe.Pointer)(unsafe.Add(src, at))
			} else {
				*(*uintptr)(unsafe.Add(dst, at)) = *(*uintptr)(unsafe.Add(src, at))
			}
			at += word
		}
	}
}

// Assign is Copy for one value, and quicker for a small one.
func (t *Type) Assign(dst, src unsafe.Pointer) {
	switch flat := t.pointers == nil; {
	case flat && t.Size == 4:
		*(*[4]byte)(dst) = *(*[4]byte)(src)
	case flat && t.Size == 8:
		*(*[8]byte)(dst) = *(*[8]byte)(src)
	case flat && t.Size == 16:
		*(*[16]byte)(dst) = *(*[16]byte)(src)
	default:
		t.Copy(dst, src, 1)
	}
}

// Fill assigns the value at src to n values at dst.
func (t *Type) Fill(dst, src unsafe.Pointer, n int) {
	if n == 0 || t.Size == 0 {
		return
	}
	t.Copy(dst, src, 1)
	maxStep := max(int(4096/t.Size), 1) // so that the source stays in the nearest cache
	for done := 1; done < n; {
		step := min(done, n-done, maxStep)
		t.Copy(t.At(dst, done), dst, step)
		done += step
	}
}

// Zero sets n values to zero.
func (t *Type) Zero(p unsafe.Pointer, n int) {
	if t.pointers == nil {
		clear(t.bytes(p, n))
	}
	t.Release(p, n)
}

// Release zeroes n values if they hold pointers, so that the collector can take
// what they led to.
func (t *Type) Release(p unsafe.Pointer, n int) {
	if t.pointers == nil {
		return
	}
	at := uintptr(0)
	for range n {
		for _, isPointer := range t.pointers {
			if isPointer {
				*(*unsafe.Pointer)(unsafe.Add(p, at)) = nil
			} else {
				*(*uintptr)(unsafe.Add(p, at)) = 0
			}
			at += word
		}
	}
}
