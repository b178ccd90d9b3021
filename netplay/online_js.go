package netplay

import (
	"errors"

	"github.com/shoal/shoal/online"
)

func (onlineMatch) Serve(online.Options) error { return errors.New("a browser cannot --serve") }
