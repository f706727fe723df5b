# arena league configs/league.yaml --out runs/league --watch --serve 8000
games: 1000
move_time: 1s
memory: 512MB
bots:
  - greedy
  - expert
  - ../entries/*     # folders, zip files and bare git repositories
