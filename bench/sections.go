package main

import (
	"github.com/shoal/shoal/bench/internal/space"
)

func sections() []section {
	return []section{
		{"Space", space.Rows()},
	}
}
