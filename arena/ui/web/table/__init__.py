"""This package serves the table in the browser, for `arena play --web`."""
