"""The JSON that each network sends, whether it is in a file or on the wire."""
