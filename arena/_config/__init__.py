"""Reading what to play: configs, bot folders and command-line bots."""
