//go:build !headless && !amd64

package window

import "github.com/shoal/shoal/draw"

func fillQuads([][4]vertex, []draw.Quad, *recents, *draw.Transform, state) int { return 0 }
