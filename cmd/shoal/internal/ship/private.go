package ship

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/tidy"
)

// A reason says why players should not get a file. Its zero value is none.
type reason struct {
	kind string // what the file is, as in "a private key"
	// secret says that it must not ship merely because the game's code names it.
	secret bool
}

func secret(kind string) reason { return reason{kind: kind, secret: true} }

// headSize is how much of a file is searched for what marks its kind.
const headSize = 64 << 10

// classifier tells the files that players should not get.
//
// Each pattern for text starts with a literal, by which package regexp skips quickly.
type classifier struct {
	secretName                     *regexp.Regexp
	privateKeys, tokens, variables []*regexp.Regexp
	settings                       []*regexp.Regexp // for text in lower case
}

func newClassifier() classifier {
	// A setting's value must be long and have a digit, since a game's own data may well have
	// a token or a password that is a word.
	const value = `["']?\s*[:=]\s*["']?(?:[\w+/-]{15,}\d|\d[\w+/-]{15,}|[\w+/-]{3,}\d[\w+/-]{12,}|[\w+/-]{10,}\d[\w+/-]{5,})`
	return classifier{
		secretName: regexp.MustCompile(`^(?:(?:.*[._-])?(?:credentials?|client[_-]secret.*|service[_-]?account.*|api[_-]?keys?|butler_creds|htpasswd|netrc)` +
			`|id_(?:rsa|dsa|ecdsa|ed25519)|kubeconfig|(?:key|keystore|signing)\.properties)(?:\.(?:json|ya?ml|toml|txt|ini|cfg|conf|xml|csv))?$` +
			`|^(?:secrets?|token|password)(?:\.(?:txt|ya?ml|toml|ini|cfg|conf))?$`),
		privateKeys: compile("", `PRIVATE KEY( BLOCK)? ?----`, `PuTTY-User-Key-File-`, `AGE-SECRET-KEY-1`),
		// The forms of GitHub, GitLab, AWS, Slack, Stripe and npm, and Discord's webhooks.
		tokens: compile("", `gh[pousr]_[A-Za-z0-9]{36}`, `github_pat_\w{22}`, `glpat-[\w-]{20}`, `AKIA[A-Z2-7]{16}["'\s]`, `xox[abp]-[\w-]{20}`,
			`sk_live_\w{20}`, `npm_[A-Za-z0-9]{36}`, `discord\.com/api/webhooks/\d+/[\w-]{20}`),
		variables: compile(`=["']?[^\s$%"']`, "SECRET", "TOKEN", "PASSWORD", "API_KEY"),
		settings:  compile(value, "secret(?:[_-]?key)?", "token", "pass(?:word|wd|phrase)", "api[_-]?key", "access[_-]?key", "private[_-]?key"),
	}
}

// compile returns the patterns, each with a suffix.
func compile(suffix string, patterns ...string) (all []*regexp.Regexp) {
	for _, pattern := range patterns {
		all = append(all, regexp.MustCompile(pattern+suffix))
	}
	return all
}

func anyMatch(patterns []*regexp.Regexp, text []byte) bool {
	return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.Match(text) })
}

// byName returns the reason that a file's name gives.
func (c classifier) byName(name string) reason {
	if filekind.Of(name).Is(filekind.Layered) {
		return reason{kind: "layered art"}
	}
	base := strings.ToLower(path.Base(name))
	switch tidy.Ext(name) {
	case ".pfx", ".p12", ".p8", ".pvk", ".snk", ".keystore", ".jks", ".ppk", ".kdbx", ".keychain", ".key", ".gpg", ".mobileprovision", ".provisionprofile":
		return secret("a key or a store of keys")
	case ".env", ".tfvars", ".tfstate":
		return secret("a file of secrets")
	case ".save", ".sav":
		return reason{kind: "a save"}
	case ".replay":
		return reason{kind: "a recording"}
	case ".aup", ".aup3", ".flp", ".als", ".rpp", ".mmp", ".mmpz":
		return reason{kind: "a project of a sound editor"}
	case ".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".xz", ".bz2", ".zst", ".dmg", ".apk", ".aab", ".ipa", ".msi", ".deb", ".rpm":
		return reason{kind: "an archive"}
	case ".exe", ".pdb":
		return reason{kind: "a program"}
	case ".bak", ".orig", ".swp", ".log", ".prof", ".pprof":
		return reason{kind: "a backup, a log or a profile"}
	}
	if c.secretName.MatchString(base) || strings.Contains(base, ".env.") {
		return secret("a file of secrets")
	}
	return reason{}
}

// byContent returns the reason that the start of a file gives, whatever its name.
func (c classifier) byContent(name string, head []byte) reason {
	for _, signature := range []struct {
		magic string
		reason
	}{
		{"\x7fELF", reason{kind: "a program"}},
		{"\xcf\xfa\xed\xfe", reason{kind: "a program"}}, // for macOS, for one CPU and for several
		{"\xca\xfe\xba\xbe", reason{kind: "a program"}},
		{"MZ\x90\x00", reason{kind: "a program"}},
		{"\x00asm", reason{kind: "a program"}},
		{"\x89SHLS\r\n", reason{kind: "a save"}},
		{"\x89SHLR\r\n", reason{kind: "a recording"}},
		{"8BPS", reason{kind: "layered art"}},
		{"gimp xcf", reason{kind: "layered art"}},
		{"PK\x03\x04", reason{kind: "an archive"}},
		{"\xfe\xed\xfe\xed", secret("a key or a store of keys")}, // Java's
	} {
		if bytes.HasPrefix(head, []byte(signature.magic)) {
			return signature.reason
		}
	}
	text := tidy.Text(head)
	switch {
	case bytes.IndexByte(text, 0) >= 0:
	case anyMatch(c.privateKeys, text):
		return secret("a private key")
	case anyMatch(c.tokens, text):
		return secret("a file with an access token")
	case filekind.Of(name).Is(filekind.Prose):
	case anyMatch(c.variables, text) || anyMatch(c.settings, bytes.ToLower(text)):
		return secret("a file with a password or a token")
	}
	return reason{}
}
