package launch

import (
	"compress/gzip"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/motion"
)

// crowd runs a game with flags of its own, and returns the status and all that it says.
func crowd(args ...string) (int, string) {
	flags, sizes := new(flag.FlagSet), 0
	flags.Func("add", "add a `WORD`'s letters to the crowd", func(word string) error { sizes += len(word); return nil })
	times, twice := flags.Int("serve", 1, "multiply the crowd"), flags.Bool("twice", false, "double the crowd")
	cmd := gameCommand("crowd", Game{Title: "Crowd", Flags: flags, Setup: func(a *app.App) error {
		n := sizes * *times
		if *twice {
			n *= 2
		}
		for range n {
			ecs.BundleOf[struct{ At motion.Position }](a.World()).Spawn(struct{ At motion.Position }{})
		}
		return nil
	}})
	var said strings.Builder
	cmd.SetArgs(args)
	cmd.SetOut(&said)
	cmd.SetErr(&said)
	return cli.Execute(cmd), said.String()
}

func TestAGamesOwnFlagsHideRunFlagsAndAreRecorded(t *testing.T) {
	recording := filepath.Join(t.TempDir(), "r")
	for _, c := range []struct {
		args   string
		status int
		text   string
	}{
		{"--headless --ticks 2 --add ab --add c --serve 5 --twice --record R", cli.ExitOK, "2 ticks, 30 entities"},
		{"replay R --headless", cli.ExitOK, "2 ticks, 30 entities"},
		{"--help", cli.ExitOK, "--add WORD"},
		{"--serve many", cli.ExitUsage, `"many" for "--serve"`},
		{"--twise", cli.ExitUsage, `did you mean "--twice"?`},
	} {
		args := strings.Fields(c.args)
		for i := range args {
			if args[i] == "R" {
				args[i] = recording
			}
		}
		if status, said := crowd(args...); status != c.status || !strings.Contains(said, c.text) {
			t.Errorf("%s: status %d, and it said %q", c.args, status, said)
		}
	}
}

func TestARunIsProfiled(t *testing.T) {
	name := filepath.Join(t.TempDir(), "cpu.prof")
	if status, said := crowd("--headless", "--ticks", "5", "--cpuprofile", name); status != cli.ExitOK {
		t.Fatal(said)
	}
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	profile, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	if data, err := io.ReadAll(profile); err != nil || !strings.Contains(string(data), "nanoseconds") {
		t.Errorf("%q, %v", data, err)
	}
	if status, said := crowd("--headless", "--cpuprofile", filepath.Join(name, "no")); status != cli.ExitFault || !strings.Contains(said, "there is no folder") {
		t.Errorf("status %d: %s", status, said)
	}
}

func TestARecordingHoldsNoFlagThatIsASecret(t *testing.T) {
	flags := new(flag.FlagSet)
	flags.String("admin-password", "", "")
	flags.String("level", "", "")
	flags.Bool("secret", false, "")
	cmd := new(cobra.Command)
	own := addGameFlags(cmd, flags)
	if err := cmd.ParseFlags(strings.Fields("--admin-password fake --level cave --secret")); err != nil {
		t.Fatal(err)
	}
	if got := own.recorded()[gameFlagsKey]; got != `[["level","cave"],["secret","true"]]` || flags.Lookup("admin-password").Value.String() != "fake" {
		t.Errorf("it recorded %s", got)
	}
}
