package testtool

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Archived returns a file that stands for those that users keep, and that every
// later release must therefore open. If it is missing the test fails, unless
// SHOAL_RECORD is 1: create then gives its bytes. A file that exists is never written.
func Archived(t testing.TB, path string, create func() []byte) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if os.Getenv("SHOAL_RECORD") != "1" {
			t.Fatalf("%s is missing: run this test with SHOAL_RECORD=1, and commit the file", path)
		}
		data = create()
		err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666))
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}
