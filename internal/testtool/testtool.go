// Package testtool finds the programs and files that some tests need.
package testtool

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// Need returns the path of a program. Without it the test is skipped, or fails
// if SHOAL_REQUIRE_TOOLS is 1.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err == nil {
		return path
	}
	if os.Getenv("SHOAL_REQUIRE_TOOLS") == "1" {
		t.Fatalf("%s is not installed, and SHOAL_REQUIRE_TOOLS=1", program)
	}
	t.Skipf("%s is not installed", program)
	return ""
}

// SkipUnderRace skips a test that counts allocations if the race detector is on, which
// empties pools at random and turns off the compiler's savings in append.
func SkipUnderRace(t testing.TB) {
	t.Helper()
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector changes what is allocated")
	}
}

// Samples returns a path in the folder of other people's sample files that
// SHOAL_SAMPLES names. If that is not set the test is skipped; if it is, and
// nothing is at the path, the test fails.
func Samples(t testing.TB, path ...string) string {
	t.Helper()
	dir := os.Getenv("SHOAL_SAMPLES")
	if dir == "" {
		t.Skip("SHOAL_SAMPLES does not name a folder of sample files")
	}
	sample := filepath.Join(dir, filepath.Join(path...))
	if _, err := os.Stat(sample); err != nil {
		t.Fatalf("SHOAL_SAMPLES is set, but a sample is missing: %v", err)
	}
	return sample
}

// Display starts an Xvfb server that lasts as long as the test, and returns the
// value for DISPLAY. The size is written as "1280x720".
func Display(t testing.TB, size string) string {
	t.Helper()
	cmd := exec.Command(Need(t, "Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", size+"x24")
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	return ":" + strings.TrimSpace(number)
}

// Long marks a test that takes seconds, and whose use of threads a shorter one covers. It is
// skipped with -short, as under the race detector.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is long")
	}
}
