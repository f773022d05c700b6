"""Finding out which hooks a session in this folder would run, and whether they work. No setting is changed."""
