"""From an utterance to the concepts that it names, and what it says of each."""
