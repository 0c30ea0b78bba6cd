# A tag such as v1.2.3 builds, tries and publishes. Run by hand, it stops before publishing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - name: Hold the tag and both manifests to one version
        run: |
          version=$(jq -r .version deno.json)
          test "$(jq -r .version package.json)" = "$version"
          test "$GITHUB_REF_TYPE" != tag || test "$GITHUB_REF_NAME" = "v$version"
      # Ubuntu would keep bubblewrap from making its namespaces.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: deno task test
      - run: deno run -A scripts/build/check_packages.ts
      - run: deno run -A scripts/clients/check_server_json.ts
      - name: Build the binaries and the npm tarball
        run: |
          address=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          deno run -A scripts/build/binaries.ts "$RUNNER_TEMP/out/binaries" --releases "$address/releases"
          npm pkg set repository.type=git "repository.url=git+$address.git"
          deno task listings "$GITHUB_REPOSITORY"
          npm pkg set "mcpName=$(jq -r .name server.json)"
          cp server.json "$RUNNER_TEMP/out"
          npm pack --pack-destination "$RUNNER_TEMP/out"
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: ${{ runner.temp }}/out

  start:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: macos-x64, runner: macos-15-intel }
          - { target: macos-arm64, runner: macos-15 }
          - { target: windows-x64, runner: windows-2025 }
    name: start ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    env:
      STEPWELL_INSTALL_DIR: ${{ github.workspace }}/installed
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/download-artifact@v8
        with:
          name: release
          path: out
      - name: Lay the files out as a releases page
        run: mkdir out/latest && mv out/binaries out/latest/download
      - name: Install with install.sh
        if: runner.os != 'Windows'
        run: STEPWELL_RELEASES="file://$PWD/out" sh out/latest/download/install.sh
      - name: Install with install.ps1
        if: runner.os == 'Windows'
        shell: powershell
        run: |
          $server = Start-Process -PassThru python '-m http.server 8123 --bind 127.0.0.1 --directory out'
          $env:STEPWELL_RELEASES = 'http://127.0.0.1:8123'
          curl.exe --silent --retry 10 --retry-connrefused --output NUL $env:STEPWELL_RELEASES
          try { .\out\latest\download\install.ps1 } finally { Stop-Process $server }
      - run: deno run -A scripts/build/smoke.ts "$STEPWELL_INSTALL_DIR/stepwell"

  # One job for each channel, so that one that fails can be run again alone.
  github:
    if: github.event_name == 'push'
    needs: start
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" binaries/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  npm:
    if: github.event_name == 'push'
    needs: start
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
    steps:
      # Trusted publishing needs npm 11.5, which Node 24 has.
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          name: release
      - run: npm publish ./stepwell-*.tgz --provenance

  jsr:
    if: github.event_name == 'push'
    needs: start
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno run -A scripts/build/jsr.ts "$RUNNER_TEMP/jsr"
      - run: deno publish
        working-directory: ${{ runner.temp }}/jsr
