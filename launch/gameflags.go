package launch

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// gameFlagsKey is where a recording's options have the game's own flags, as JSON.
const gameFlagsKey = "flags"

// gameFlags are the flags that a Go game defines itself.
type gameFlags struct {
	set   *flag.FlagSet
	given [][2]string // names and values, in the order of the command line
}

func addGameFlags(cmd *cobra.Command, set *flag.FlagSet) *gameFlags {
	if set == nil {
		set = new(flag.FlagSet)
	}
	own := &gameFlags{set: set}
	set.VisitAll(func(f *flag.Flag) {
		added := pflag.PFlagFromGoFlag(f)
		added.Value = recordedValue{added.Value, f.Name, own}
		cmd.Flags().AddFlag(added)
	})
	return own
}

// recordedValue wraps a flag's value and keeps each text that it is set to, since not
// every value's String gives that text back.
type recordedValue struct {
	pflag.Value
	name string
	own  *gameFlags
}

func (n recordedValue) Set(text string) error {
	if !n.isSecret() {
		n.own.given = append(n.own.given, [2]string{n.name, text})
	}
	return n.own.set.Set(n.name, text)
}

// isSecret reports whether a flag is text whose name says that it is a credential. People
// pass recordings around, so those are left out.
func (n recordedValue) isSecret() bool {
	name := strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(n.name))
	endsIn := func(word string) bool { return strings.HasSuffix(name, word) }
	return n.Type() == "string" && slices.ContainsFunc([]string{"token", "password", "secret", "apikey"}, endsIn)
}

func (own *gameFlags) recorded() map[string]string {
	if len(own.given) == 0 {
		return nil
	}
	text, _ := json.Marshal(own.given) // strings cannot fail
	return map[string]string{gameFlagsKey: string(text)}
}

func (own *gameFlags) restore(options map[string]string) error {
	text, ok := options[gameFlagsKey]
	if !ok {
		return nil
	}
	var given [][2]string
	if err := json.Unmarshal([]byte(text), &given); err != nil {
		return fmt.Errorf("its flags are damaged: %w", err)
	}
	for _, f := range given {
		if err := own.set.Set(f[0], f[1]); err != nil {
			return fmt.Errorf("it was recorded with --%.80s %.80q: %w", f[0], f[1], err)
		}
	}
	return nil
}
