build: javac -d classes Bot.java
run: java -XX:+UseSerialGC -Xms16m -cp classes Bot
env:
  LC_ALL: C.UTF-8   # lets Java work in a folder with accents in its path
