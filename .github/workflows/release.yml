name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The parsers need cgo, so each binary is built on its own system and not cross-compiled.
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - name: Build
        env:
          CGO_ENABLED: "1"
        run: |
          ldflags="-s -w -X github.com/crlint/crlint/internal/ui/cli.version=$GITHUB_REF_NAME"
          if [[ $(go env GOOS) != darwin ]]; then ldflags+=" -linkmode external -extldflags -static"; fi
          go build -trimpath -tags netgo,osusergo -ldflags "$ldflags" -o dist/package/ ./cmd/crlint
      - name: Try the binary
        run: |
          dist/package/crlint --version | grep -F "$GITHUB_REF_NAME"
          status=0
          dist/package/crlint examples || status=$?
          [[ $status == 1 ]]
      - name: Archive
        run: |
          cp README.md rules.md dist/package/
          tar -C dist/package -czf "dist/crlint_${GITHUB_REF_NAME}_$(go env GOOS)_$(go env GOARCH).tar.gz" .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/*.tar.gz
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Publish
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum crlint_*.tar.gz >checksums.txt
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes crlint_*.tar.gz checksums.txt
