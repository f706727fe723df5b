# Every house bot against every other. All the keys are in docs/config.md.
games: 500
seed: 7
bots:
  - champion
  - expert
  - greedy
  - random
