// Command bench measures Shoal against its targets, and prints a Markdown table
// with a verdict for each row. Run nothing else on the machine meanwhile.
//
//	go run ./bench                   every row
//	go run ./bench -run 'ECS/spawn'  rows whose "section/name" matches
//	go run ./bench -run Space -cpuprofile cpu.prof
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime/pprof"

	"github.com/shoal/shoal/bench/internal/harness"
)

type section struct {
	title string
	rows  []harness.Row
}

func main() {
	pattern := flag.String("run", "", "measure only rows whose section/name matches this `regexp`")
	profile := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	flag.Parse()
	if err := run(*pattern, *profile); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(pattern, profile string) (err error) {
	wanted, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return fmt.Errorf("-run: %w", err)
	}
	if profile != "" {
		f, createErr := os.Create(profile)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, f.Close()) }()
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	measured := 0
	for _, s := range sections() {
		heading := "\n### " + s.title + "\n\n| Work | Measured | Target | Verdict | Detail |\n|---|---|---|---|---|\n"
		for _, row := range s.rows {
			if !wanted.MatchString(s.title + "/" + row.Name) {
				continue
			}
			fmt.Print(heading)
			heading = ""
			measured++
			if err := printRow(row); err != nil {
				return fmt.Errorf("%s/%s: %w", s.title, row.Name, err)
			}
		}
	}
	if measured == 0 {
		return fmt.Errorf("no row matches %q", pattern)
	}
	return nil
}

func printRow(row harness.Row) error {
	result, err := row.Measure()
	if skip, ok := errors.AsType[harness.SkipError](err); ok {
		fmt.Printf("| %s | | %v | skipped | %v |\n", row.Name, row.Target, skip)
		return nil
	}
	if err != nil {
		return err
	}
	digits := 2
	if result.Value >= 100 {
		digits = 0
	}
	fmt.Printf("| %s | %.*f %s | %v | %s | %s |\n",
		row.Name, digits, result.Value, row.Unit, row.Target, row.Target.Verdict(result.Value), result.Note)
	return nil
}
