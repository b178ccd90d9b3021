package server

import (
	"fmt"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// useHugePages asks the kernel to back the heap with huge pages. A room's tick reads a little
// from each of a hundred small pages, and with many rooms each of those misses the TLB.
//
// It is a hint for the memory that is there now: the heap can still shrink. Kernels before
// Linux 6.1 refuse it.
func useHugePages() {
	maps, _ := os.ReadFile("/proc/self/maps") // without it, the pages stay small
	// The text is on the heap, so its address tells which mapping that is. It is never followed.
	inHeap := uintptr(unsafe.Pointer(unsafe.SliceData(maps)))
	for line := range strings.Lines(string(maps)) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil && start <= inHeap && inHeap < end {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_COLLAPSE)
		}
	}
}
