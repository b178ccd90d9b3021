package bundle

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
)

// machO holds the offsets of the load commands of a 64-bit macOS executable, or zero
// for one that it lacks.
//
// Apple's tools refuse to sign a file that goes on past its last segment, __LINKEDIT,
// and an Apple CPU runs only what is signed. So a bundle becomes the tail of the
// string table, which is the last thing in that segment but for the signature.
type machO struct{ text, linkEdit, symbols, signature int }

// The offsets of fields within their load commands.
const (
	segmentName, segmentMemory, segmentOffset, segmentSize = 8, 32, 40, 48
	stringsOffset, stringsSize                             = 16, 20
	signatureOffset, signatureSize                         = 8, 12
)

func readMachO(head []byte) (m machO, ok bool) {
	const (
		magic, countField, headerSize = 0xfeedfacf, 16, 32
		segment, symbols, signature   = 0x19, 0x2, 0x1d
		longest                       = 72 // of those three commands
	)
	le := binary.LittleEndian
	if len(head) < headerSize || le.Uint32(head) != magic {
		return m, false
	}
	at := headerSize
	for range le.Uint32(head[countField:]) {
		if at+longest > len(head) {
			return m, false
		}
		kind := le.Uint32(head[at:])
		size := le.Uint32(head[at+4:])
		switch name := strings.TrimRight(string(head[at+segmentName:][:16]), "\x00"); {
		case size < 8 || size > math.MaxUint16:
			return m, false
		case kind == segment && name == "__TEXT":
			m.text = at
		case kind == segment && name == "__LINKEDIT":
			m.linkEdit = at
		case kind == symbols:
			m.symbols = at
		case kind == signature:
			m.signature = at
		}
		at += int(size)
	}
	return m, m.text != 0 && m.linkEdit != 0 && m.symbols != 0
}

func (m machO) signatureStart(head []byte) int {
	if m.signature == 0 {
		return 0
	}
	return int(binary.LittleEndian.Uint32(head[m.signature+signatureOffset:]))
}

func (m machO) attach(program, packed []byte) ([]byte, error) {
	const page = 16 << 10
	le := binary.LittleEndian

	// Drop the old signature, and stretch the string table over the bundle.
	if start := m.signatureStart(program); start > 0 && start <= len(program) {
		program = program[:start]
	}
	out := appendAligned(program, packed)
	if len(out) > math.MaxInt32 {
		return nil, errors.New("an executable for macOS cannot be larger than 2 GiB")
	}
	le.PutUint32(out[m.symbols+stringsSize:], uint32(len(out))-le.Uint32(out[m.symbols+stringsOffset:]))

	// Make room for the new signature, and stretch __LINKEDIT over both.
	end := len(out)
	if m.signature != 0 {
		end += signatureLength(len(out))
		le.PutUint32(out[m.signature+signatureOffset:], uint32(len(out)))
		le.PutUint32(out[m.signature+signatureSize:], uint32(end-len(out)))
	}
	size := uint64(end) - le.Uint64(out[m.linkEdit+segmentOffset:])
	le.PutUint64(out[m.linkEdit+segmentSize:], size)
	le.PutUint64(out[m.linkEdit+segmentMemory:], (size+page-1)&^(page-1))

	// Sign last, since the signature covers the headers that were just changed.
	if m.signature != 0 {
		out = append(out, m.sign(out)...)
	}
	return out, nil
}

// An ad hoc signature is a container of one code directory, which is followed by a
// name and the hash of each page. All of it is big-endian.
type (
	container struct{ Magic, Length, Count, Slot, Offset uint32 }

	codeDirectory struct {
		Magic, Length, Version, Flags, HashOffset, NameOffset uint32
		SpecialSlots, Pages, CodeLimit                        uint32
		HashSize, HashKind, Platform, PageBits                uint8
		_                                                     [24]byte
		TextOffset, TextSize, TextFlags                       uint64
	}
)

const (
	containerSize, directorySize = 20, 88
	signedName                   = "a.out\x00" // as Go's linker has it
	signedPageBits               = 12
)

func signedPages(codeSize int) int { return (codeSize + 1<<signedPageBits - 1) >> signedPageBits }

func signatureLength(codeSize int) int {
	return containerSize + directorySize + len(signedName) + signedPages(codeSize)*sha256.Size
}

// sign returns the signature that a linker would give the code.
func (m machO) sign(code []byte) []byte {
	const adHoc, byLinker, hashSHA256, mainProgram = 0x2, 0x20000, 2, 1
	length := uint32(signatureLength(len(code)))
	out, _ := binary.Append(nil, binary.BigEndian, struct { // it fails only for a type of no fixed size
		container
		codeDirectory
	}{
		container{Magic: 0xfade0cc0, Length: length, Count: 1, Offset: containerSize},
		codeDirectory{
			Magic: 0xfade0c02, Length: length - containerSize, Version: 0x20400, Flags: adHoc | byLinker,
			HashOffset: uint32(directorySize + len(signedName)), NameOffset: directorySize,
			Pages: uint32(signedPages(len(code))), CodeLimit: uint32(len(code)),
			HashSize: sha256.Size, HashKind: hashSHA256, PageBits: signedPageBits,
			TextOffset: binary.LittleEndian.Uint64(code[m.text+segmentOffset:]),
			TextSize:   binary.LittleEndian.Uint64(code[m.text+segmentSize:]), TextFlags: mainProgram,
		},
	})
	out = append(out, signedName...)
	for page := range slices.Chunk(code, 1<<signedPageBits) {
		sum := sha256.Sum256(page)
		out = append(out, sum[:]...)
	}
	return out
}
