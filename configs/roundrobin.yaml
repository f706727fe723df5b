# Every house bot against every other. All the keys are in docs/config.md.
games: 1000
seed: 7
bots:
  - champion
  - expert
  - greedy
  - random
