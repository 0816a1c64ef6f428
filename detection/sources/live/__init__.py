"""Services on the network: reaching them safely, and following their posts."""
