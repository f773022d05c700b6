"""Finding out which hooks the client would run here, and whether they work. Nothing is changed."""
