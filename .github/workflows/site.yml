# Publishes the course on GitHub Pages. docs/site.md says how to turn it on.
name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: site

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # For the branch from which Colab opens the notebooks.
      pages: read
    env:
      # Colab can open notebooks for everyone only from a public repository.
      REPOSITORY: ${{ !github.event.repository.private && github.repository || '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - id: pages
        uses: actions/configure-pages@v5
      - run: pip install uv
      - name: Download lesson 10's data
        run: uv run manasci fetch
        continue-on-error: true # Without it, that lesson's page says how to get it.
      - run: uv run python .ci/build_site.py _site --address "$ADDRESS" --repository "$REPOSITORY"
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
      - run: bash .ci/push-notebooks _site/notebooks
        if: env.REPOSITORY != ''
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
