# Publishes the lessons on GitHub Pages. docs/site.md says how to switch it on.
name: Class site

on:
  workflow_dispatch:
    inputs:
      hide_test_error:
        description: Hide the test error
        type: boolean
        default: false

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install .
      # On its own, so that a failed download stops the run, and publishes no lesson on other data.
      - run: regress-lab samples --download
      - run: regress-lab site --output _site ${{ inputs.hide_test_error && '--hide-test-error' || '' }}
        env:
          REGRESS_LAB_COURSE: course # your own lessons and tables, if there is such a folder
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _site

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
