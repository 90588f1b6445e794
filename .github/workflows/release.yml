name: Release

on:
  push:
    tags: ["v1.[0-9]+.[0-9]+"]

permissions:
  contents: read

concurrency: release

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  move-v1:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: true
      - run: sh scripts/move-v1.sh "$GITHUB_REF_NAME"
