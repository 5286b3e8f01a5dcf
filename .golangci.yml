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
    - lll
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
        fixed:
          list-mode: lax
          files: ["**/internal/fixed/**", "!$test"]
          deny:
            - pkg: github.com/kindsmith/kindsmith
              desc: this code is copied into users' modules
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
        util:
          list-mode: lax
          files: ["**/internal/util/**", "!$test"]
          deny: &internal
            - pkg: github.com/kindsmith/kindsmith/internal
              desc: it is a later step of the pipeline, or only for tests
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/util
            - github.com/kindsmith/kindsmith/internal/diag
        diag:
          list-mode: lax
          files: ["**/internal/diag/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/diag
        openapi:
          list-mode: lax
          files: ["**/internal/openapi/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/util
            - github.com/kindsmith/kindsmith/internal/diag
            - github.com/kindsmith/kindsmith/internal/openapi
        model:
          list-mode: lax
          files: ["**/internal/model/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/util
            - github.com/kindsmith/kindsmith/internal/diag
            - github.com/kindsmith/kindsmith/internal/openapi
            - github.com/kindsmith/kindsmith/internal/model
        output:
          list-mode: lax
          files: ["**/internal/output/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/util
            - github.com/kindsmith/kindsmith/internal/diag
            - github.com/kindsmith/kindsmith/internal/output
        syntax:
          list-mode: lax
          files: ["**/internal/syntax/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/util
            - github.com/kindsmith/kindsmith/internal/diag
            - github.com/kindsmith/kindsmith/internal/openapi
            - github.com/kindsmith/kindsmith/internal/model
            - github.com/kindsmith/kindsmith/internal/output
            - github.com/kindsmith/kindsmith/internal/syntax
        compile:
          list-mode: lax
          files: ["**/internal/compile/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/util
            - github.com/kindsmith/kindsmith/internal/diag
            - github.com/kindsmith/kindsmith/internal/openapi
            - github.com/kindsmith/kindsmith/internal/model
            - github.com/kindsmith/kindsmith/internal/syntax
            - github.com/kindsmith/kindsmith/internal/compile
        check:
          list-mode: lax
          files: ["**/internal/check/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/util
            - github.com/kindsmith/kindsmith/internal/diag
            - github.com/kindsmith/kindsmith/internal/openapi
            - github.com/kindsmith/kindsmith/internal/model
            - github.com/kindsmith/kindsmith/internal/syntax
            - github.com/kindsmith/kindsmith/internal/compile
            - github.com/kindsmith/kindsmith/internal/check
        emit:
          list-mode: lax
          files: ["**/internal/emit/**", "!**/emit/render/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/util
            - github.com/kindsmith/kindsmith/internal/diag
            - github.com/kindsmith/kindsmith/internal/openapi
            - github.com/kindsmith/kindsmith/internal/model
            - github.com/kindsmith/kindsmith/internal/syntax
            - github.com/kindsmith/kindsmith/internal/output
            - github.com/kindsmith/kindsmith/internal/emit
        scaffold:
          list-mode: lax
          files: ["**/internal/scaffold/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/util
            - github.com/kindsmith/kindsmith/internal/diag
            - github.com/kindsmith/kindsmith/internal/openapi
            - github.com/kindsmith/kindsmith/internal/model
            - github.com/kindsmith/kindsmith/internal/syntax
            - github.com/kindsmith/kindsmith/internal/compile
            - github.com/kindsmith/kindsmith/internal/check
            - github.com/kindsmith/kindsmith/internal/output
            - github.com/kindsmith/kindsmith/internal/emit
            - github.com/kindsmith/kindsmith/internal/scaffold
        importer:
          list-mode: lax
          files: ["**/internal/importer/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/util
            - github.com/kindsmith/kindsmith/internal/diag
            - github.com/kindsmith/kindsmith/internal/openapi
            - github.com/kindsmith/kindsmith/internal/model
            - github.com/kindsmith/kindsmith/internal/syntax
            - github.com/kindsmith/kindsmith/internal/compile
            - github.com/kindsmith/kindsmith/internal/check
            - github.com/kindsmith/kindsmith/internal/output
            - github.com/kindsmith/kindsmith/internal/emit
            - github.com/kindsmith/kindsmith/internal/scaffold
            - github.com/kindsmith/kindsmith/internal/importer
        render:
          list-mode: lax
          files: ["**/internal/emit/render/**", "!$test"]
          deny: *internal
          allow:
            - github.com/kindsmith/kindsmith/internal/fixed
            - github.com/kindsmith/kindsmith/internal/util
            - github.com/kindsmith/kindsmith/internal/diag
            - github.com/kindsmith/kindsmith/internal/openapi
            - github.com/kindsmith/kindsmith/internal/model
            - github.com/kindsmith/kindsmith/internal/syntax
            - github.com/kindsmith/kindsmith/internal/output
            - github.com/kindsmith/kindsmith/internal/emit
            - github.com/kindsmith/kindsmith/internal/compile
        testutil:
          files: ["!$test", "!**/internal/testutil/**"]
          deny:
            - pkg: github.com/kindsmith/kindsmith/internal/testutil
              desc: only tests and tools use it
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    lll:
      line-length: 120
    misspell:
      # Kubernetes spells runtime.ObjectCreater this way.
      ignore-rules: [creater]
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
      # This code is copied into users' modules, whose Go may be older.
      - linters: [modernize]
        path: internal/fixed/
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
