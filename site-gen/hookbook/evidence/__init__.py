"""Runs the documented examples through the hooks, as the client would.

The pytest plugin lives in this package and is loaded by every pytest run, so nothing is imported here.
"""
