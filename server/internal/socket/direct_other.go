//go:build !unix

package socket

import "net"

// streamOf takes a connection over.
func streamOf(conn net.Conn) stream { return newPump(conn) }
