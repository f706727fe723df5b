# Four players: two copies of a bot are partners.
games: 300
seed: 7
rules: {players: 4}
bots: [champion, expert, greedy, random]
