build: rustc -O --edition 2021 -o bot bot.rs
run: ./bot
