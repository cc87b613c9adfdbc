"""Answer a question by programs over the cells of a table or chart, with no language model."""
