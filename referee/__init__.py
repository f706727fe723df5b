"""Referee one match: the rules, the protocol, the log and the bot processes."""
