"""Train the engine's models. `docs/engine.md` has the commands."""
