"""How work is run: on a thread, once, or by onnxruntime."""
