package save

import "github.com/shoal/shoal/ecs"

// upgrade changes the decoded values of a save in an earlier format, before they enter
// the world, so that they mean what they meant.
func upgrade(_ int, _ *ecs.Contents) {}
