site_name: hookbook
site_description: Document, test, trace and deploy a team's Claude Code hooks.
theme: material
plugins: [search, hookbook]

# The manual's order. The home page comes first, a page that is not listed last, and then the generated sections.
nav:
  - tutorial.md
  - policy.md
  - presets.md
  - command-patterns.md
  - rule-conditions.md
  - deployment.md
  - managed.md
  - status.md
  - other-clients.md
  - pause-and-log.md
  - explain-and-replay.md
  - writing-hooks.md
  - examples.md
  - cookbook.md
  - launcher.md
  - handlers.md
  - team-repository.md
  - site.md
  - traceability.md
  - architecture.md
  - limits.md
  - measurements.md
  - glossary.md
