"""Search the two-player play to its end, over every hand that the other may hold."""
