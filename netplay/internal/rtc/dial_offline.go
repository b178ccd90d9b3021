//go:build offline

package rtc

import "errors"

func (*Channel) dial(string) error { return errors.ErrUnsupported }
