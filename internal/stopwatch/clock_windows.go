package stopwatch

import (
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// reading is a value of the performance counter.
type reading = int64

// counter returns the address of the function that reads the counter, and its counts in a
// second. Both are fixed while the system runs.
var counter = sync.OnceValues(func() (query uintptr, frequency int64) {
	kernel := windows.NewLazySystemDLL("kernel32.dll")
	return kernel.NewProc("QueryPerformanceCounter").Addr(), call(kernel.NewProc("QueryPerformanceFrequency").Addr())
})

// call returns the number that one of those two functions writes. Neither can fail.
func call(function uintptr) (n int64) {
	// The conversion is within the call's arguments, so n stays in place until it returns.
	_, _, _ = syscall.SyscallN(function, uintptr(unsafe.Pointer(&n)))
	return n
}

func read() reading {
	query, _ := counter()
	return call(query)
}

func since(start reading) time.Duration {
	query, frequency := counter()
	counts := call(query) - start
	// Whole seconds are taken out first, since counts times 10⁹ would overflow within minutes.
	return time.Duration(counts/frequency)*time.Second + time.Duration(counts%frequency*int64(time.Second)/frequency)
}
