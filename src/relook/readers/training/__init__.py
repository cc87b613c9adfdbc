"""Train the network that finds a page's structure, on pages that are typeset at random."""
