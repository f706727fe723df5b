"""Three players and partnerships. Seats are known by their place: 0 leads, and the last deals."""
