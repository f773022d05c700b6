"""The reference site: `model` gathers the facts, `pages` turns them into Markdown, and MkDocs does the rest."""
