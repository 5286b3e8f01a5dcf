name: kindsmith
description: Check that CRDs install, and that a change breaks none of their users.
branding: {icon: check-circle, color: blue}

inputs:
  crd:
    description: Files and directories of plain CRDs, one on each line. Leave it out to check a spec.
    default: ""
  spec:
    description: The spec to check if there is no crd. The default is kindsmith.yaml.
    default: ""
  kubernetes:
    description: The oldest release of Kubernetes that the CRDs must work on, in quotes, such as "1.30".
    default: ""
  against:
    description: >-
      The git ref or the CRDs to compare with, or none. The default is the base of a pull request or a merge queue,
      and none for other events.
    default: ""
  strict:
    description: Whether warnings fail the check too, as true or false.
    default: "false"

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build kindsmith
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/kindsmith/" ./cmd/kindsmith
      env:
        GOWORK: "off"
        GOFLAGS: -mod=readonly
    - name: Check the API
      shell: bash
      # The inputs reach the script as variables, so that no text of theirs is run.
      run: PATH="$RUNNER_TEMP/kindsmith:$PATH" bash "$GITHUB_ACTION_PATH/hack/action.sh"
      env:
        INPUT_CRD: ${{ inputs.crd }}
        INPUT_SPEC: ${{ inputs.spec }}
        INPUT_KUBERNETES: ${{ inputs.kubernetes }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_STRICT: ${{ inputs.strict }}
        BASE_COMMIT: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
