# Publishes the book, and tries the marker's sandbox as an ordinary user on Ubuntu.
# In the repository's settings, set Pages > Source to GitHub Actions.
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
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - run: make coursework book
        env:
          # Turns on the Binder and Colab buttons.
          MINISAMPLER_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
          # Makes the links in a downloaded assignment absolute.
          MINISAMPLER_ADDRESS: https://${{ github.repository_owner }}.github.io/${{ github.event.repository.name }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  marking:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - name: Install bubblewrap, and let it make user namespaces on this runner
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make .venv/installed
      # GitHub sets CI=true, so these fail rather than skip.
      - run: .venv/bin/python -m pytest tests/coursework/test_coursework_isolation.py

  deploy:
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
        uses: actions/deploy-pages@v5
