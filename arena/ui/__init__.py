"""Draw what people see: the `terminal`, `web` pages and a person's `seat`."""
