"""Taking in hooks that exist already: registrations -> scripts -> their neighbours -> drafts. Nothing is run."""
