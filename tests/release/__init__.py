"""What users stored with a release, and the tests that every later version still opens it."""
