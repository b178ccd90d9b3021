//go:build !amd64

package spatial

func (s *flockSurvey) lookAVX2(from, to int) { s.lookOneByOne(from, to) }
