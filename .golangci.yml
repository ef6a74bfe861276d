version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  # Not unconvert: a float conversion that looks needless is how Go forbids a fused multiply-add.
  enable:
    - asasalint
    - bidichk
    - copyloopvar
    - dupl
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits # the library does no work at import
    - gocritic
    - godox
    - intrange
    - makezero
    - mirror
    - modernize
    - nilerr
    - nolintlint
    - reassign
    - revive
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # of Close, Flush and printing

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/jitgemm/jitgemm

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
