"""The bot that plays for a language model, on any server that speaks OpenAI's chat API."""
