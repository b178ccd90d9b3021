package ship

import (
	"bytes"
	"path"
	"regexp"
	"strings"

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
type classifier struct{ secretName, privateKey, token, setting *regexp.Regexp }

func newClassifier() classifier {
	const credential = `(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret|signing|license)[_-]?key)`
	return classifier{
		secretName: regexp.MustCompile(`^(?:(?:.*[._-])?(?:credentials?|client[_-]secret.*|service[_-]?account.*|api[_-]?keys?|butler_creds|htpasswd|netrc)` +
			`|id_(?:rsa|dsa|ecdsa|ed25519)|kubeconfig|(?:key|keystore|signing)\.properties)(?:\.(?:json|ya?ml|toml|txt|ini|cfg|conf|xml|csv))?$` +
			`|^(?:secrets?|token|password)(?:\.(?:txt|ya?ml|toml|ini|cfg|conf))?$`),
		privateKey: regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----|PuTTY-User-Key-File-|AGE-SECRET-KEY-1|---- BEGIN SSH2 ENCRYPTED PRIVATE KEY`),
		// The forms of GitHub, GitLab, AWS, Slack, Stripe and npm, and Discord's webhooks.
		token: regexp.MustCompile(`\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{22,}|glpat-[\w-]{20}|AKIA[A-Z0-9]{16}\b|xox[abp]-[\w-]{20,}` +
			`|sk_live_\w{20,}|npm_[A-Za-z0-9]{36}|discord\.com/api/webhooks/\d+/[\w-]{20,})`),
		// A variable of the environment with any value, or a setting whose value is long and
		// has a digit. A game's own data may well have a token or a password that is a word.
		setting: regexp.MustCompile(`(?m)^\s*(?:export |set |\$env:)?[A-Z0-9_]*(?:SECRET|TOKEN|PASSWORD|API_KEY)=["']?[^\s$%"']` +
			`|(?i:` + credential + `)["']?\s*[:=]\s*["']?(?:[\w+/-]{15,}\d|\d[\w+/-]{15,}|[\w+/-]{3,}\d[\w+/-]{12,}|[\w+/-]{10,}\d[\w+/-]{5,})`),
	}
}

// byName returns the reason that a file's name gives.
func (c classifier) byName(name string) reason {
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
	case ".psd", ".psb", ".xcf", ".kra", ".ora", ".ase", ".aseprite", ".clip", ".procreate", ".afphoto", ".afdesign", ".pdn", ".pxo", ".pyxel", ".ai", ".blend", ".blend1":
		return reason{kind: "layered art"}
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
	switch ext := tidy.Ext(name); {
	case bytes.IndexByte(text, 0) >= 0:
	case c.privateKey.Match(text):
		return secret("a private key")
	case c.token.Match(text):
		return secret("a file with an access token")
	case ext != ".lua" && ext != ".tmx" && ext != ".tmj" && c.setting.Match(text):
		return secret("a file with a password or a token")
	}
	return reason{}
}
