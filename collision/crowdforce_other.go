//go:build !amd64

package collision

import "github.com/shoal/shoal/spatial"

func (*batch) addPressureAVX2(*sizeBucket, []spatial.Run) (done bool) { return false }
