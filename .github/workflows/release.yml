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
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: release
          create-args: zig=0.15 nodejs=22
          condarc: "channels: [conda-forge]"
          init-shell: none
      - name: Build the packages
        run: micromamba run --name release packaging/build --all --version "$GITHUB_REF_NAME" dist
      - name: Build the VS Code extension
        working-directory: editors/vscode
        run: |
          micromamba run --name release npm ci --ignore-scripts --no-audit --no-fund
          version=${GITHUB_REF_NAME#v} # an extension's version has only the three numbers
          micromamba run --name release npm run package -- "${version%%-*}" --no-update-package-json --out "../../dist/crlint-$version.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist
          if-no-files-found: error

  # The binaries are cross-compiled, so each is installed and run on its own system before any is published.
  try:
    needs: build
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: packages
          path: dist
      - name: Install the packages and lint the examples
        run: |
          platform=$(node -p 'process.platform + "-" + process.arch')
          version=${GITHUB_REF_NAME#v}
          npm install --offline --no-audit --prefix from-npm "./dist/crlint-$version.tgz" "./dist/crlint-$platform-$version.tgz"
          python3 -m pip install --no-index --pre --find-links dist --target from-pip crlint
          for crlint in from-npm/node_modules/.bin/crlint from-pip/bin/crlint; do
            "$crlint" --version | grep -F "$GITHUB_REF_NAME"
            status=0
            "$crlint" examples || status=$?
            if [[ $status != 1 ]]; then exit 1; fi
          done

  publish:
    needs: try
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: packages
          path: dist
      - name: Publish
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum crlint* >checksums.txt
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes crlint* checksums.txt
