name: crlint
description: Check CloudFormation and CDK custom resources, and upload the findings to code scanning.
branding:
  icon: check-circle
  color: orange

inputs:
  paths:
    description: Directories, templates, cloud assemblies, files of CDK source or Go package patterns, one on each line.
    default: .
  working-directory:
    description: Where crlint runs. The other paths start here.
    default: .
  fail-on:
    description: The least severity that fails the step (error, warning, note or never). Empty leaves it to the configuration.
    default: ""
  config:
    description: The configuration file. Empty takes the nearest .crlint.yaml.
    default: ""
  baseline:
    description: A baseline file, whose findings are not reported.
    default: ""
  strict:
    description: Set to true to fail when a custom resource could not be analysed.
    default: "false"
  upload:
    description: Set to false to keep the SARIF report from code scanning. Uploading needs write access to security-events.
    default: "true"
  category:
    description: Tells this upload from others of the same commit.
    default: crlint

outputs:
  sarif-file:
    description: The path of the SARIF report, or empty if crlint was refused its arguments.
    value: ${{ steps.lint.outputs.sarif-file }}
  exit-code:
    description: 0 if clean, 1 for findings, 2 for bad usage or an input that could not be read.
    value: ${{ steps.lint.outputs.exit-code }}

# Inputs reach the scripts only as environment variables, so none can become shell code.
runs:
  using: composite
  steps:
    - name: Download crlint
      id: download
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: |
        case $RUNNER_OS/$RUNNER_ARCH in
          Linux/X64) platform=linux_amd64 ;;
          Linux/ARM64) platform=linux_arm64 ;;
          macOS/X64) platform=darwin_amd64 ;;
          macOS/ARM64) platform=darwin_arm64 ;;
          Windows/X64) platform=windows_amd64 ;;
          *) exit 0 ;;
        esac
        if [[ ! $REF =~ ^v[0-9][0-9A-Za-z.-]*$ ]]; then exit 0; fi
        archive=crlint_${REF}_$platform.tar.gz
        mkdir -p "$RUNNER_TEMP/crlint-bin"
        cd "$RUNNER_TEMP/crlint-bin" || exit
        for file in checksums.txt "$archive"; do
          if ! curl --fail --silent --show-error --location --retry 3 --output "$file" "$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF/$file"; then
            echo "There is no released binary of $REF for $platform, so crlint is built from source."
            exit 0
          fi
        done
        if command -v sha256sum >/dev/null; then sum=$(sha256sum <"$archive"); else sum=$(shasum -a 256 <"$archive"); fi
        if ! grep -qxF "${sum%% *}  $archive" checksums.txt; then
          echo "::error::$archive does not match the checksums of the release"
          exit 1
        fi
        tar -xzf "$archive"
        echo "found=true" >>"$GITHUB_OUTPUT"

    - name: Set up Go
      if: steps.download.outputs.found != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build crlint
      if: steps.download.outputs.found != 'true'
      shell: bash
      env:
        CGO_ENABLED: "1"
        GOFLAGS: -buildvcs=false
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/crlint-bin/" ./cmd/crlint

    - name: Run crlint
      id: lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_STRICT: ${{ inputs.strict }}
      run: |
        args=()
        if [[ -n $INPUT_FAIL_ON ]]; then args+=("--fail-on=$INPUT_FAIL_ON"); fi
        if [[ -n $INPUT_CONFIG ]]; then args+=("--config=$INPUT_CONFIG"); fi
        if [[ -n $INPUT_BASELINE ]]; then args+=("--baseline=$INPUT_BASELINE"); fi
        if [[ $INPUT_STRICT == true ]]; then args+=(--strict); fi
        args+=(--)
        while read -r path; do
          if [[ -n $path ]]; then args+=("$path"); fi
        done <<<"$INPUT_PATHS"

        crlint=$RUNNER_TEMP/crlint-bin/crlint
        reports=$(mktemp -d "$RUNNER_TEMP/crlint.XXXXXX")
        status=0
        "$crlint" --format=sarif --output="$reports/crlint.sarif" "${args[@]}" || status=$?
        if [[ -s $reports/crlint.sarif ]]; then
          echo "sarif-file=$reports/crlint.sarif" >>"$GITHUB_OUTPUT"
          # The same findings as annotations, for the log and for repositories without code scanning.
          "$crlint" --format=github --output="$reports/annotations" "${args[@]}" 2>/dev/null || true
          cat "$reports/annotations"
        fi
        echo "exit-code=$status" >>"$GITHUB_OUTPUT"

    - name: Upload to code scanning
      if: inputs.upload == 'true' && steps.lint.outputs.sarif-file != ''
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.lint.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - name: Fail on findings
      shell: bash
      env:
        STATUS: ${{ steps.lint.outputs.exit-code }}
      run: exit "$STATUS"
