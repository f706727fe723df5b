# Without `model` and `base_url`, MODEL and OPENAI_BASE_URL in your shell are used.
# model: [first-model, second-model]
# base_url: https://api.openai.com/v1
# key_env: OPENAI_API_KEY
prompt: prompt.txt
# params: {temperature: 0, max_tokens: 2000}
# price: {input: 0.15, output: 0.60}    # for a million tokens
# budget: 5
