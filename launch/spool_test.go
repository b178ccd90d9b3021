package launch

import (
	"bytes"
	"os"
	"testing"
)

func TestASpoolKeepsOnlyTheLatestFailuresWhole(t *testing.T) {
	r, _ := newRecordings("", t.TempDir())
	data := bytes.Repeat([]byte("0123456789"), spoolBytes/4)
	record := func(failed bool) string {
		s := r.newSpool("../A/B")
		_, _ = s.Write(data[:spoolBytes+1])
		_, _ = s.Write(data[spoolBytes+1:])
		name, err := s.close(failed)
		if err != nil {
			t.Fatal(err)
		}
		return name
	}
	name := record(false)
	if left, _ := os.ReadDir(r.folder); name != "" || len(left) != 0 {
		t.Errorf("a match that ended well has left %q and %v", name, left)
	}
	if got, _ := os.ReadFile(record(true)); !bytes.Equal(got, data) {
		t.Errorf("a failure has left %d bytes of %d", len(got), len(data))
	}
	for range maxFailures + 5 {
		record(true)
	}
	if left, _ := os.ReadDir(r.folder); len(left) != maxFailures {
		t.Errorf("%d recordings are kept", len(left))
	}
}
