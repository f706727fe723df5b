build: go build -o bot bot.go
run: ./bot
