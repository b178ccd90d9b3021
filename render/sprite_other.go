//go:build !amd64

package render

import "github.com/shoal/shoal/ecs"

// buildQuadsFast has no kernel to call on this CPU, so it takes no rows.
func (*spriteBlock) buildQuadsFast(_ *spriteBatcher, _ []ecs.Entity, _ []Sprite, row int) int {
	return row
}
