# Four players: two copies of a bot are partners.
games: 600
seed: 7
rules: {players: 4}
bots: [champion, expert, greedy, random]
