//go:build linux && !headless

package audio_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/internal/testtool"
)

// A process opens the device once, so each of these tests runs a game in another
// process, whose only sound system is the ALSA set-up that the test wrote.
func playInChild(t *testing.T, alsa string, play bool) string {
	dir := t.TempDir()
	config := filepath.Join(dir, "alsa.conf")
	if err := os.WriteFile(config, []byte(alsa), 0o644); err != nil {
		t.Fatal(err)
	}
	child := exec.Command(os.Args[0], "-test.run=^TestChildGame$")
	child.Env = append(os.Environ(), fmt.Sprint("SHOAL_CHILD_PLAYS=", play),
		"ALSA_CONFIG_PATH="+config, "PULSE_SERVER=unix:"+filepath.Join(dir, "none"))
	out, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestChildGame(t *testing.T) {
	plays := os.Getenv("SHOAL_CHILD_PLAYS")
	if plays == "" {
		t.Skip("other tests run this one")
	}
	g := newGame(t, audio.Speakers)
	for i := range 100 {
		if i%50 == 0 && plays == "true" {
			g.queue = []audio.Play{{Sound: g.low, Pan: 0.5}}
		}
		g.frame(50 * time.Millisecond)
		time.Sleep(8 * time.Millisecond)
	}
	fmt.Println("voices at the end:", g.mixer.Voices())
}

func TestWithNoDeviceTheGameWarnsOnceAndGoesOn(t *testing.T) {
	out := playInChild(t, "", true)
	if strings.Count(out, "no sound device") != 1 || !strings.Contains(out, "voices at the end: 0") {
		t.Error(out)
	}
}

func TestAGameWithNoSoundsLeavesTheDeviceAlone(t *testing.T) {
	if out := playInChild(t, "", false); strings.Contains(out, "no sound device") {
		t.Error(out)
	}
}

func TestTheMixReachesTheDevice(t *testing.T) {
	testtool.Need(t, "sox") // which brings the ALSA library
	file := filepath.Join(t.TempDir(), "heard.raw")
	// The file plugin takes samples as fast as they come, so keep only the first.
	playInChild(t, fmt.Sprintf(`pcm.default { type file; slave.pcm { type null }; file "|head -c 50000000 >%s; cat >/dev/null" }`, file), true)
	raw, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	left, right := split(floats(raw))
	silent := func(x float64) bool { return x == 0 } // gaps where the mixer was outrun
	left, right = slices.DeleteFunc(left, silent), slices.DeleteFunc(right, silent)
	if len(right) < rate/10 {
		t.Fatalf("only %d frames were heard", len(right))
	}
	near(t, "the left level", left.during(0, 0.1).level(), 0.354, 0.01)
	near(t, "the right level", right.during(0, 0.1).level(), 0.5, 0.01)
	near(t, "the pitch", right.during(0, 0.1).pitch(), 440, 2)
}
