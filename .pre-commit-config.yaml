# The tools are those that `make check` installed, so a commit and CI use the same versions.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types_or: [python, jupyter]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types_or: [python, jupyter]
      - id: biome
        name: biome
        entry: node_modules/.bin/biome check --error-on-warnings --no-errors-on-unmatched
        language: system
        types_or: [javascript, ts, css]
      - id: nbstripout
        name: nbstripout
        entry: .venv/bin/nbstripout
        language: system
        types: [jupyter]
