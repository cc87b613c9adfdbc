"""Ask a question about a picture; get an answer that can be checked."""
