//go:build !headless && !amd64

package window

import (
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

func fillQuads([][4]vertex, []draw.Quad, *imageCache, *geom.Transform, drawState) int { return 0 }

func fillShadedQuads([][4]vertex, *draw.Batch, int, *imageCache, drawState) int { return 0 }
