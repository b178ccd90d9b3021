//go:build !amd64

package collision

import "github.com/shoal/shoal/spatial"

func (*squad) pressAVX2(*pack, []spatial.Run) (done bool) { return false }
