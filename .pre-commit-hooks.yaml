# Each hook runs on every commit: one with `files:` is skipped on a deletion, a rename and some
# merges. Give it paths with `args` to narrow it to some twins.

- id: golden-guard
  name: golden vectors are fresh
  description: Runs the Python reference, and refuses a commit whose vectors are stale.
  entry: golden-guard check
  language: python
  always_run: true
  pass_filenames: false
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: golden-guard-stamps
  name: golden vectors match their stamps
  description: Compares digests only. Runs none of the project's code, so it fits pre-commit.ci.
  entry: golden-guard check --stamps
  language: python
  always_run: true
  pass_filenames: false
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: golden-guard-c
  name: C matches the golden vectors
  description: Builds the C against the vectors header, and runs every scene and property.
  entry: golden-guard test
  language: python
  always_run: true
  pass_filenames: false
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
