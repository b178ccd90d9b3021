// Package harness times work in turns with a floor or a peer, so that a machine
// whose speed drifts still gives a steady ratio.
package harness

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// Row is one line of the table.
type Row struct {
	Name string
	// Unit is what the value counts: the floor's name for a ratio.
	Unit string
	// Target judges the value. The zero Target only reports it.
	Target Target
	// Measure builds the scene and measures it. An optional peer that is not
	// installed returns an error made by Skip.
	Measure func() (Result, error)
}

// Result is what a row measured.
type Result struct {
	Value float64
	// Note gives the times behind a ratio, or whatever else a reader needs.
	Note string
}

// Target is a limit on a row's value.
type Target struct {
	relation string
	limit    float64
}

// AtMost is met by values up to limit.
func AtMost(limit float64) Target { return Target{"≤", limit} }

// AtLeast is met by values from limit up.
func AtLeast(limit float64) Target { return Target{"≥", limit} }

func (t Target) String() string {
	if t.relation == "" {
		return ""
	}
	return fmt.Sprintf("%s %g", t.relation, t.limit)
}

// Verdict returns "met" or "MISSED", or nothing for the zero Target.
func (t Target) Verdict(value float64) string {
	switch {
	case t.relation == "":
		return ""
	case t.relation == "≤" && value <= t.limit, t.relation == "≥" && value >= t.limit:
		return "met"
	}
	return "MISSED"
}

// SkipError says why a row cannot be measured on this machine.
type SkipError string

func (e SkipError) Error() string { return string(e) }

// Skip returns a SkipError.
func Skip(format string, args ...any) error { return SkipError(fmt.Sprintf(format, args...)) }

// Sample does some work once, and returns the nanoseconds that it took an item.
type Sample func() float64

// Timed returns a Sample of run, which handles the given number of items.
func Timed(items int, run func()) Sample { return Prepared(items, func() {}, run) }

// Prepared is Timed, with an untimed call of prepare before each run.
func Prepared(items int, prepare, run func()) Sample {
	return func() float64 {
		prepare()
		start := time.Now()
		run()
		return float64(time.Since(start)) / float64(items)
	}
}

// Paired runs work and floor in turns, and returns the median of the ratios
// work/floor. It takes at least 11 pairs, and goes on for 0.6 s.
func Paired(work, floor Sample) Result {
	runtime.GC()
	var ratios, works, floors []float64
	for start := time.Now(); len(ratios) < 11 || time.Since(start) < 600*time.Millisecond; {
		w := warm(work)
		f := warm(floor)
		ratios = append(ratios, w/f)
		works = append(works, w)
		floors = append(floors, f)
	}
	return Result{Median(ratios), Duration(Median(works)) + " against " + Duration(Median(floors))}
}

// warm takes a sample after an unrecorded one, so that neither side of a pair
// is timed on the caches that the other left.
func warm(s Sample) float64 {
	s()
	return s()
}

// Median sorts values, and returns the middle one.
func Median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// Duration formats nanoseconds to three figures.
func Duration(ns float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if ns < 999.5 {
			return fmt.Sprintf("%.3g %s", ns, unit)
		}
		ns /= 1000
	}
	return fmt.Sprintf("%.3g s", ns)
}

// Heap returns the bytes that are live after a collection.
func Heap() float64 {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}
