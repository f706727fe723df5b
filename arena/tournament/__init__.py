"""Play the matches that a format asks for, here or on a cluster."""
