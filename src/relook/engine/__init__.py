"""Answer with no chat model: retrieve passages, propose candidates, rank them, calibrate, and explain."""
