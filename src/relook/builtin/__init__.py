"""The keyless engine: it fills a model's role with no language model, by computing over the cells that were read."""
