"""The two-player play, searched to its end over every hand that the other seat may hold."""
