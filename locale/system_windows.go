package locale

import "golang.org/x/sys/windows"

// systemLanguage returns the code of the player's language, or what is no code.
func systemLanguage() string {
	codes, err := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME)
	if err != nil || len(codes) == 0 {
		return ""
	}
	return codes[0]
}
