//go:build !js

package launch

func setPageTitle(string) {}
