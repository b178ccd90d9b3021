version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gochecknoinits
    - nilerr
    - revive
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
    rules:
      - source: 'default:"filled"' # a mark that only internal/schema reads and writes
        linters: [unused]
  settings:
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
