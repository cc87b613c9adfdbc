"""Train the network that says what each phrase of a page is."""
