"""The table in the browser, for `arena play --web`."""
