"""Play with three and in partnerships. Seat places run from the leader to the dealer."""
