"""Speed, memory and accuracy, each measured beside a peer or a baseline."""
