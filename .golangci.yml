version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      checks: [all]
    thelper:
      test:
        begin: false
      tb:
        begin: false
  exclusions:
    generated: strict
    rules:
      # Closing what was only read cannot lose data.
      - linters: [errcheck]
        source: "defer .*\\.Close\\(\\)"
      # The package's comment is in a generated file, which revive does not read.
      - linters: [revive]
        path: conversion/hooks\.go
        text: package-comments

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/kindsmith/kindsmith]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
