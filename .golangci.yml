version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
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
    # Imports go one way, from the later steps of the pipeline to the earlier ones: see docs/architecture.md.
    depguard:
      rules:
        util:
          list-mode: lax
          files: ["**/generator/internal/util/**", "!$test"]
          deny: &internal
            - pkg: github.com/kindsmith/kindsmith/generator/internal
              desc: it is a later step of the pipeline, or only for tests
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/util
            - github.com/kindsmith/kindsmith/generator/internal/diag
        diag:
          list-mode: lax
          files: ["**/generator/internal/diag/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/diag
        openapi:
          list-mode: lax
          files: ["**/generator/internal/openapi/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/util
            - github.com/kindsmith/kindsmith/generator/internal/diag
            - github.com/kindsmith/kindsmith/generator/internal/openapi
        model:
          list-mode: lax
          files: ["**/generator/internal/model/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/util
            - github.com/kindsmith/kindsmith/generator/internal/diag
            - github.com/kindsmith/kindsmith/generator/internal/openapi
            - github.com/kindsmith/kindsmith/generator/internal/model
        output:
          list-mode: lax
          files: ["**/generator/internal/output/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/util
            - github.com/kindsmith/kindsmith/generator/internal/diag
            - github.com/kindsmith/kindsmith/generator/internal/output
        syntax:
          list-mode: lax
          files: ["**/generator/internal/syntax/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/util
            - github.com/kindsmith/kindsmith/generator/internal/diag
            - github.com/kindsmith/kindsmith/generator/internal/openapi
            - github.com/kindsmith/kindsmith/generator/internal/model
            - github.com/kindsmith/kindsmith/generator/internal/syntax
        compile:
          list-mode: lax
          files: ["**/generator/internal/compile/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/util
            - github.com/kindsmith/kindsmith/generator/internal/diag
            - github.com/kindsmith/kindsmith/generator/internal/openapi
            - github.com/kindsmith/kindsmith/generator/internal/model
            - github.com/kindsmith/kindsmith/generator/internal/syntax
            - github.com/kindsmith/kindsmith/generator/internal/compile
        check:
          list-mode: lax
          files: ["**/generator/internal/check/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/util
            - github.com/kindsmith/kindsmith/generator/internal/diag
            - github.com/kindsmith/kindsmith/generator/internal/openapi
            - github.com/kindsmith/kindsmith/generator/internal/model
            - github.com/kindsmith/kindsmith/generator/internal/syntax
            - github.com/kindsmith/kindsmith/generator/internal/compile
            - github.com/kindsmith/kindsmith/generator/internal/check
        emit:
          list-mode: lax
          files: ["**/generator/internal/emit/**", "!**/emit/render/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/util
            - github.com/kindsmith/kindsmith/generator/internal/diag
            - github.com/kindsmith/kindsmith/generator/internal/openapi
            - github.com/kindsmith/kindsmith/generator/internal/model
            - github.com/kindsmith/kindsmith/generator/internal/syntax
            - github.com/kindsmith/kindsmith/generator/internal/output
            - github.com/kindsmith/kindsmith/generator/internal/emit
        scaffold:
          list-mode: lax
          files: ["**/generator/internal/scaffold/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/util
            - github.com/kindsmith/kindsmith/generator/internal/diag
            - github.com/kindsmith/kindsmith/generator/internal/openapi
            - github.com/kindsmith/kindsmith/generator/internal/model
            - github.com/kindsmith/kindsmith/generator/internal/syntax
            - github.com/kindsmith/kindsmith/generator/internal/compile
            - github.com/kindsmith/kindsmith/generator/internal/check
            - github.com/kindsmith/kindsmith/generator/internal/output
            - github.com/kindsmith/kindsmith/generator/internal/emit
            - github.com/kindsmith/kindsmith/generator/internal/scaffold
        importer:
          list-mode: lax
          files: ["**/generator/internal/importer/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/util
            - github.com/kindsmith/kindsmith/generator/internal/diag
            - github.com/kindsmith/kindsmith/generator/internal/openapi
            - github.com/kindsmith/kindsmith/generator/internal/model
            - github.com/kindsmith/kindsmith/generator/internal/syntax
            - github.com/kindsmith/kindsmith/generator/internal/compile
            - github.com/kindsmith/kindsmith/generator/internal/check
            - github.com/kindsmith/kindsmith/generator/internal/output
            - github.com/kindsmith/kindsmith/generator/internal/emit
            - github.com/kindsmith/kindsmith/generator/internal/scaffold
            - github.com/kindsmith/kindsmith/generator/internal/importer
        render:
          list-mode: lax
          files: ["**/generator/internal/emit/render/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/generator/internal/util
            - github.com/kindsmith/kindsmith/generator/internal/diag
            - github.com/kindsmith/kindsmith/generator/internal/openapi
            - github.com/kindsmith/kindsmith/generator/internal/model
            - github.com/kindsmith/kindsmith/generator/internal/syntax
            - github.com/kindsmith/kindsmith/generator/internal/output
            - github.com/kindsmith/kindsmith/generator/internal/emit
            - github.com/kindsmith/kindsmith/generator/internal/compile
        testutil:
          files: ["!$test", "!**/generator/internal/testutil/**"]
          deny:
            - pkg: github.com/kindsmith/kindsmith/generator/internal/testutil
              desc: only tests and tools use it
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
      # This code is copied into users' modules, whose Go may be older, and is called from there.
      - linters: [modernize, unparam, unused]
        path: emit/conversion/helpers/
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
