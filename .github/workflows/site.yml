name: Check and publish

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04 # Python 3.9 is past its end of life, so a later image may not offer it.
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # A hook's page shows its earlier headers.
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          # The examples also run on the oldest Python that the hooks support. The last one is the default.
          python-version: |
            3.9
            3.12
      - run: make lint test
      - run: make site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  # Needs Settings > Pages > Source set to "GitHub Actions".
  publish:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    concurrency: pages
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
