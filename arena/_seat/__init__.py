"""`arena play`: a person in one of the referee's chairs."""
