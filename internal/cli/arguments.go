package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shoal/shoal/internal/suggest"
)

// Arguments checks how many arguments a command has, and says what it takes.
func Arguments(minArgs, maxArgs int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		switch {
		case len(args) < minArgs:
			return fmt.Errorf("an argument is missing: use %s", usage)
		case len(args) > maxArgs:
			return fmt.Errorf("%q is one argument too many: use %s", args[maxArgs], usage)
		}
		return nil
	}
}

// NoArguments checks the arguments of a command that takes only other commands.
func NoArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var known []string
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			known = append(known, sub.Name())
		}
	}
	if cmd.Flags().Lookup(args[0]) != nil {
		return fmt.Errorf("unknown command %q (did you mean --%[1]s?)", args[0])
	}
	return fmt.Errorf("unknown command %q%s", args[0], suggest.Hint(args[0], known))
}

// UintValue returns a flag's value that takes a whole number from 0 to limit.
func UintValue[T int | uint64](value *T, limit T) pflag.Value { return uintValue[T]{value, limit} }

type uintValue[T int | uint64] struct {
	value *T
	limit T
}

func (w uintValue[T]) Type() string   { return "number" }
func (w uintValue[T]) String() string { return fmt.Sprint(*w.value) }

func (w uintValue[T]) Set(text string) error {
	n, err := strconv.ParseUint(text, 10, 64)
	switch {
	case errors.Is(err, strconv.ErrRange) || err == nil && n > uint64(w.limit):
		return fmt.Errorf("the most is %d", w.limit)
	case err != nil:
		return errors.New("it needs a whole number, 0 or more")
	}
	*w.value = T(n)
	return nil
}
