# Publishes the course as web pages. In the repository's Settings > Pages, set Source to GitHub Actions.
name: pages
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions: {}
concurrency: pages
jobs:
  write:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt .
      - run: |
          if [ -f colab/00-start.ipynb ]; then notebooks=$COLAB; else notebooks=$BINDER; fi
          kurs html "$RUNNER_TEMP/pages" --notebooks "$notebooks"
        env:
          BINDER: https://mybinder.org/v2/gh/${{ github.repository }}/${{ github.sha }}?urlpath=lab/tree/lessons
          COLAB: https://colab.research.google.com/github/${{ github.repository }}/blob/${{ github.ref_name }}/colab
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/pages
  publish:
    needs: write
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
