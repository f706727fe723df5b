"""`arena check`: take a bot through the protocol, and explain the first slip."""
