"""The keyless engine as a whole: it chooses among the elements, works the answer out, and marks its evidence."""
