"""Make the elements of a page from its blocks, and give them their captions and their reading order."""
