site_name: hookbook
site_description: Document, test, trace and deploy a team's Claude Code hooks.
theme: material
plugins: [search, hookbook]

# The manual's order. A page that is not listed comes after these, and the generated sections after that.
nav:
  - site.md
  - traceability.md
