"""What people see: `narration`, the `terminal`, `web` pages and a person's `seat`."""
