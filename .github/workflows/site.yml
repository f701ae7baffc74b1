# Builds the site, attaches it to the run as a zip, and deploys it to GitHub Pages.
# In a fork, first set Settings > Pages > Source to "GitHub Actions".
name: Site

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/solverlab/wheels
          key: wheels-${{ hashFiles('py/solverlab_site/pins/*', 'py/solverlab_site/compiled/*.py') }}
      - run: python3 build.py
      - name: Attach the site as a zip, ready to upload to any host
        uses: actions/upload-artifact@v4
        with:
          name: solver-lab-site
          path: dist
          include-hidden-files: true
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  deploy:
    if: github.event_name != 'pull_request'
    needs: build
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
