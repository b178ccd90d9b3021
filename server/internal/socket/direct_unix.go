//go:build unix

package socket

import (
	"errors"
	"io"
	"net"

	"golang.org/x/sys/unix"
)

// direct is a TCP socket that does not block, taken out of Go's poller, which would otherwise
// be woken for each packet.
type direct int

// streamOf takes a connection over.
func streamOf(conn net.Conn) stream {
	tcp, ok := conn.(*net.TCPConn)
	if !ok {
		return newPump(conn)
	}
	fd := -1
	if raw, err := tcp.SyscallConn(); err == nil {
		_ = raw.Control(func(own uintptr) { fd, _ = unix.FcntlInt(own, unix.F_DUPFD_CLOEXEC, 0) }) // fd tells
	}
	if fd < 0 {
		return newPump(conn)
	}
	_ = tcp.Close() // the copy keeps the socket open
	return direct(fd)
}

func (d direct) read(into []byte) (int, error) {
	n, err := unix.Read(int(d), into)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return max(n, 0), unlessBusy(err)
}

func (d direct) write(data []byte) (int, error) {
	n, err := unix.Write(int(d), data)
	return max(n, 0), unlessBusy(err)
}

func unlessBusy(err error) error {
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
		return nil
	}
	return err
}

func (d direct) close() { _ = unix.Close(int(d)) } // there is nobody left to tell
