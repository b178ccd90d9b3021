//go:build !js

package launch

func namePage(string) {}
