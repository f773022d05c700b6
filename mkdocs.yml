site_name: hookbook
site_description: Document, test, trace and deploy a team's Claude Code hooks.
theme: material
plugins: [search, hookbook]

# The manual's order. The home page comes first, a page that is not listed last, and then the generated sections.
nav:
  - tutorial.md
  - team-repository.md
  - deployment.md
  - explain-and-replay.md
  - site.md
  - traceability.md
