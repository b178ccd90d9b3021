package bundle

import (
	"encoding/binary"
	"io"
	"slices"
)

// signatureAlign is the boundary that a code signature starts on. A bundle ends on
// one, so that a tool which signs the game later puts nothing between the two.
const signatureAlign = 16

// Attach returns an executable for Linux, Windows or macOS with the bytes from
// [Pack] inside. One for macOS that was signed is signed anew, ad hoc, and one for
// Windows loses its signature.
func Attach(program, packed []byte) ([]byte, error) {
	if m, ok := readMachO(program); ok {
		return m.attach(program, packed)
	}
	start, field := authenticodeStart(program)
	if start == 0 || start > int64(len(program)) {
		return appendAligned(program, packed), nil
	}
	out := appendAligned(program[:start], packed)
	binary.LittleEndian.PutUint64(out[field:], 0) // the table's offset and size
	return out, nil
}

// appendAligned pads between the two, so that the bundle ends on a boundary.
func appendAligned(program, packed []byte) []byte {
	padding := -(len(program) + len(packed)) & (signatureAlign - 1)
	return slices.Concat(program, make([]byte, padding), packed)
}

// contentEnd returns where a file's code signature starts, or else its size.
func contentEnd(file io.ReaderAt, size int64) int64 {
	head := make([]byte, 16<<10)
	n, _ := file.ReadAt(head, 0) // a short head is no executable's
	start, _ := authenticodeStart(head[:n])
	if m, ok := readMachO(head[:n]); ok {
		start = int64(m.signatureStart(head))
	}
	if start > 0 && start < size {
		return start
	}
	return size
}

// authenticodeStart returns the offset of the certificate table of a 64-bit
// Windows executable, or zero, and that of the field which says so.
func authenticodeStart(head []byte) (start, field int64) {
	const (
		headerField = 0x3c
		tableField  = 4 + 20 + 112 + 4*8 // the fifth data directory
	)
	if len(head) < headerField+4 || string(head[:2]) != "MZ" {
		return 0, 0
	}
	field = int64(binary.LittleEndian.Uint32(head[headerField:])) + tableField
	if field+8 > int64(len(head)) {
		return 0, 0
	}
	return int64(binary.LittleEndian.Uint32(head[field:])), field
}
