package launch

import (
	"encoding/json"
	"flag"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// ownFlagsKey is where a recording's options have the game's own flags, as JSON.
const ownFlagsKey = "flags"

// ownFlags are those of a Go game.
type ownFlags struct {
	set   *flag.FlagSet
	given [][2]string // names and values, in the order of the command line
}

func addOwnFlags(cmd *cobra.Command, set *flag.FlagSet) *ownFlags {
	if set == nil {
		set = new(flag.FlagSet)
	}
	own := &ownFlags{set: set}
	set.VisitAll(func(f *flag.Flag) {
		added := pflag.PFlagFromGoFlag(f)
		added.Value = noted{added.Value, f.Name, own}
		cmd.Flags().AddFlag(added)
	})
	return own
}

// noted is a flag's value that notes each text that it is given, since not every
// value can say it back.
type noted struct {
	pflag.Value
	name string
	own  *ownFlags
}

func (n noted) Set(text string) error {
	n.own.given = append(n.own.given, [2]string{n.name, text})
	return n.own.set.Set(n.name, text)
}

func (own *ownFlags) recorded() map[string]string {
	if len(own.given) == 0 {
		return nil
	}
	text, _ := json.Marshal(own.given) // strings cannot fail
	return map[string]string{ownFlagsKey: string(text)}
}

func (own *ownFlags) restore(options map[string]string) error {
	text, ok := options[ownFlagsKey]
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
