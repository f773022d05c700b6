"""The reference site: `model.gather` learns the facts, `pages.render_pages` makes Markdown, MkDocs does the rest."""
