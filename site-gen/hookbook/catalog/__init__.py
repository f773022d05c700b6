"""Reads headers, tags, specs, rulings and the policy into one typed model. It runs and imports no hook."""
