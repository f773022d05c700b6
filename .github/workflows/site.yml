name: Check and publish

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # A hook's page shows its earlier headers.
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          # The examples also run on the oldest Python that the hooks support. The last one is the default.
          python-version: |
            3.9
            3.12
      - run: make lint test
      - run: .venv/bin/hookbook build --results build/junit.xml
      - uses: actions/upload-pages-artifact@v3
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
        uses: actions/deploy-pages@v4
