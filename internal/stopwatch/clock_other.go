//go:build !windows

package stopwatch

import "time"

type reading = time.Time

func read() reading { return time.Now() }

func since(start reading) time.Duration { return time.Since(start) }
