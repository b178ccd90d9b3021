package save_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/shoal/shoal/save"
)

func TestSlotsAreInTheUsersDataFolder(t *testing.T) {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	a, saves := busy(t, 1)
	saves.Game = "../Test: II"
	testSlots(t, a, saves)
	if _, err := os.Stat(filepath.Join(data, "---Test- II", "saves", "one.save")); err != nil {
		t.Error(err)
	}
}

// child runs the calling test again in a process that saves to dir.
func child(t *testing.T, dir string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "SAVE_TO="+dir)
	return cmd
}

func TestAKillDuringASaveLosesNothing(t *testing.T) {
	a, saves := busy(t, 1)
	if dir := os.Getenv("SAVE_TO"); dir != "" {
		must(t, a.Step(300))
		for data := encoded(t, saves); ; fmt.Println("saved") {
			must(t, save.Folder(dir).Write("slot", data))
		}
	}
	dir := t.TempDir()
	saves.Storage = save.Folder(dir)
	for round := range 12 {
		cmd := child(t, dir)
		out, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		bufio.NewScanner(out).Scan()
		time.Sleep(time.Duration(round) * 170 * time.Microsecond)
		must(t, cmd.Process.Kill())
		_ = cmd.Wait() // it was killed
		must(t, saves.Load("slot"))
	}
	left, _ := filepath.Glob(filepath.Join(dir, ".unfinished-*"))
	for _, name := range left {
		must(t, os.Chtimes(name, time.Time{}, time.Now().Add(-2*time.Hour)))
	}
	must(t, saves.Save("slot"))
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("left over: %v", entries)
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	a, saves := busy(t, 1)
	if dir := os.Getenv("SAVE_TO"); dir != "" {
		var limit syscall.Rlimit
		must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: limit.Max}))
		saves.Storage = save.Folder(dir)
		err := saves.Save("slot")
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
		wantError(t, err, `cannot save "slot"`, "too large")
		return
	}
	dir := t.TempDir()
	saves.Storage = save.Folder(dir)
	must(t, a.Step(10))
	must(t, saves.Save("slot"))
	want := a.World().Hash()
	if out, err := child(t, dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	must(t, saves.Load("slot"))
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || a.World().Hash() != want {
		t.Errorf("the folder holds %v, or the save changed", entries)
	}
}
