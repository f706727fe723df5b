"""Reports, a league's site and the table in a browser."""
