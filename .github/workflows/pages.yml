# Builds the site and publishes it on GitHub Pages. docs/teaching.md says how to switch that on.
name: Publish the site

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
    runs-on: ubuntu-latest
    # The site is built from Debian's Emscripten and source packages.
    container: debian:12
    steps:
      - name: Install what fetching needs
        run: apt-get update -qq && apt-get install -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
      - run: ./dev web
      - name: Offer the site as a zip
        uses: actions/upload-artifact@v4
        with:
          name: throng-site
          path: build/web
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/web

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
