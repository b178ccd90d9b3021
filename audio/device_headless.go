//go:build headless

package audio

import "errors"

const opensAtStart = false

type device struct{}

func openDevice(*Mixer) (*device, error) {
	return nil, errors.New("this program was built with the headless tag")
}

func (*device) err() error { return nil }

func (*device) close() {}
