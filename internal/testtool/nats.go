package testtool

import (
	"bufio"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"testing"
)

// NATS is a nats-server on the loopback, which lasts no longer than its test.
type NATS struct {
	// URL stays the same across a restart.
	URL string
	// Process is the one that runs now.
	Process *os.Process

	t    testing.TB
	port string
	args []string
	cmd  *exec.Cmd
}

// StartNATS starts one on a free port, with arguments such as "-js".
func StartNATS(t testing.TB, args ...string) *NATS {
	t.Helper()
	n := &NATS{t: t, port: "-1", args: append([]string{"--store_dir", t.TempDir()}, args...)}
	t.Cleanup(n.Kill)
	n.Start()
	return n
}

// Start starts it again after [NATS.Kill], and returns when it is ready.
func (n *NATS) Start() {
	n.t.Helper()
	program := "/usr/sbin/nats-server" // Debian's is not on a user's path
	if _, err := exec.LookPath("nats-server"); err == nil || !exists(program) {
		program = Need(n.t, "nats-server")
	}
	n.cmd = exec.Command(program, append([]string{"--addr", "127.0.0.1", "--port", n.port}, n.args...)...)
	log, err := n.cmd.StderrPipe()
	if err == nil {
		err = n.cmd.Start()
	}
	if err != nil {
		n.t.Fatal(err)
	}
	n.Process = n.cmd.Process
	listening := regexp.MustCompile(`Listening for client connections on 127\.0\.0\.1:(\d+)`)
	said := ""
	for lines := bufio.NewScanner(log); lines.Scan(); {
		said += lines.Text() + "\n"
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			n.port = found[1]
			n.URL = "nats://" + net.JoinHostPort("127.0.0.1", n.port)
			go func() { _, _ = io.Copy(io.Discard, log) }() // until it ends
			return
		}
	}
	n.t.Fatalf("nats-server did not start:\n%s", said)
}

// Kill ends it without warning.
func (n *NATS) Kill() {
	if n.Process != nil {
		_ = n.Process.Kill() // it may have ended already
		_ = n.cmd.Wait()
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
