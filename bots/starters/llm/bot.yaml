run: "{python} bot.py"
move_time: 10m    # long enough to wait out a rate limit
