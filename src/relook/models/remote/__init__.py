"""Models behind an HTTP API: OpenAI and its imitators, Anthropic, Google and Ollama."""
