# These use the environment that `make lint` creates.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and import-linter
        entry: make lint
        language: system
        types_or: [python, toml]
        pass_filenames: false
      - id: golden-guard
        name: the examples' vectors are fresh, and their C matches
        entry: .venv/bin/golden-guard run examples
        language: system
        always_run: true
        pass_filenames: false
