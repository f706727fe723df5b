# This bot and the house bots, each against each.
games: 200        # in each match; the error bars halve at four times as many
rules:
  players: 2      # or 3, or 4 for partnerships
bots:
  - .             # this folder
  - champion
  - expert
  - greedy
  - random
