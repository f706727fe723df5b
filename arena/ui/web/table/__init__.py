"""The table in the browser: `arena play --web`."""
