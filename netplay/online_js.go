package netplay

import (
	"errors"

	"github.com/shoal/shoal/online"
)

func (*match) listen(online.Options, ServeOptions) error {
	return errors.New("a browser cannot --serve, or host a match")
}
