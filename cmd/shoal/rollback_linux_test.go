package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// restlessInput is an input file that keeps turning round, jumping and throwing.
func restlessInput() string {
	var lines strings.Builder
	for i := range 600 {
		fmt.Fprintf(&lines, "%d move %d 0\n%d jump %d\n%d throw %d\n", 24*i, i%2*2-1, 24*i+5, i%2, 24*i+11, i/2%2)
	}
	return lines.String()
}

func TestTumblePlaysByRollbackAndEachMachinesRecordingReplays(t *testing.T) {
	t.Parallel()
	m := startMatchOf(t, "demo tumble", "--seed 7 --record match.rec", http.DefaultClient)
	ann := m.admit(m.client("--name Ann --lag 150ms --jitter 20ms --loss 5% --record match.rec", restlessInput()))
	bo := m.admit(m.client("--name Bo --lag 50ms", restlessInput()))
	watcher := m.admit(m.client("--spectate", ""))
	joinedAt := m.metric("tick_seconds_count")
	m.await("some play", func() bool { return m.metric("tick_seconds_count") > joinedAt+300 })
	must(t, m.Process.Signal(syscall.SIGTERM))

	want := m.networkResult()
	for i, p := range []*process{ann, bo, watcher} {
		if got := p.networkResult(); got.Hash != want.Hash || got.Desyncs > 0 || got.Checks == 0 || p == ann && got.Rollbacks == 0 {
			t.Errorf("the server has %+v, and client %d %+v:\n%s", want, i, got, &p.stderr)
		}
	}
	for _, p := range []*process{m.process, ann} {
		replay := newProcess(t, "replay --headless --json "+filepath.Join(p.Dir, "match.rec"))
		if err := replay.Run(); err != nil || !strings.Contains(replay.stdout.String(), want.Hash) {
			t.Errorf("%v: %v\n%s%s", p.Args[1:], err, &replay.stdout, &replay.stderr)
		}
	}
}
