package main

import (
	"github.com/shoal/shoal/bench/internal/maps"
	"github.com/shoal/shoal/bench/internal/space"
	"github.com/shoal/shoal/bench/internal/trees"
)

func sections() []section {
	return []section{
		{"Space", space.Rows()},
		{"Rays", trees.RayRows()},
		{"Indexes", trees.CompareRows()},
		{"Maps", maps.Rows()},
	}
}
