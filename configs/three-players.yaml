# Every trio of the house bots, each playing alone.
games: 300
seed: 7
rules: {players: 3}
bots: [champion, expert, greedy, random]
