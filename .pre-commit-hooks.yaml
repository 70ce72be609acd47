# For the pre-commit framework, which builds the program once, through pyproject.toml, into an environment
# of its own. `verbose` keeps the framework from hiding what a hook says. docs/hooks.md has an example.
- id: git-memory
  name: git-memory (update the block, name stale facts)
  entry: git-memory hook pre-commit
  language: python
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: git-memory-commit-msg
  name: git-memory (check trailers)
  entry: git-memory hook commit-msg
  language: python
  stages: [commit-msg]
  pass_filenames: true
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: git-memory-post-commit
  name: git-memory (name declared facts)
  entry: git-memory hook post-commit
  language: python
  stages: [post-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: git-memory-post-merge
  name: git-memory (report what a merge brought)
  entry: git-memory hook post-merge
  language: python
  stages: [post-merge]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: git-memory-post-rewrite
  name: git-memory (report what a rebase brought)
  entry: git-memory hook post-rewrite
  language: python
  stages: [post-rewrite]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
