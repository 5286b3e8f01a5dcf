# Each hook reads the whole API, because a file that a commit deletes is never among the names that pre-commit passes.
- id: kindsmith-check
  name: kindsmith check
  description: Check a spec's generated files, or that plain CRDs install. Name the CRDs with args [--crd, PATH].
  entry: kindsmith check
  language: golang
  pass_filenames: false
  always_run: true
- id: kindsmith-breaking
  name: kindsmith breaking
  description: Report the breaking changes since the last commit. Name plain CRDs with args [--crd, PATH].
  entry: kindsmith breaking --against HEAD
  language: golang
  pass_filenames: false
  always_run: true
