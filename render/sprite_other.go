//go:build !amd64

package render

import "github.com/shoal/shoal/ecs"

func (*block) stageRows(_ *stage, _ []ecs.Entity, _ []Sprite, row int) int { return row }
