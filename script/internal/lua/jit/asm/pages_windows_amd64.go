package asm

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func mapBlock(size int) ([]byte, error) {
	start, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_NOACCESS)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, start)), size), nil // the memory is not Go's, so it never moves
}

func startOf(b []byte) uintptr { return uintptr(unsafe.Pointer(&b[0])) }

func protect(pages []byte, access uint32) error {
	var old uint32
	return windows.VirtualProtect(startOf(pages), uintptr(len(pages)), access, &old)
}

func unmapBlock(block []byte) error {
	return windows.VirtualFree(startOf(block), 0, windows.MEM_RELEASE)
}
func makeWritable(pages []byte) error   { return protect(pages, windows.PAGE_READWRITE) }
func makeExecutable(pages []byte) error { return protect(pages, windows.PAGE_EXECUTE_READ) }
