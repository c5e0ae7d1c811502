# Publishes the manual with the playground inside it, so that the guide's relative links reach it.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    name: Build the playground and the manual
    if: vars.PUBLISH_PAGES == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install --profile minimal --no-self-update
      - run: rustup target add wasm32-unknown-unknown
      # Jekyll would publish a target folder in the checkout.
      - run: CARGO_TARGET_DIR="$RUNNER_TEMP/target" python3 .ci/playground.py
      - uses: actions/jekyll-build-pages@v1
      - run: cmp docs/warplab-playground.html _site/docs/warplab-playground.html
      - uses: actions/upload-pages-artifact@v4

  # The one job that may write, and it runs none of the repository's code.
  publish:
    name: Publish
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
