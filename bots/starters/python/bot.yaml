run: "{python} bot.py"
