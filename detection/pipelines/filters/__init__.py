"""The filters' versions, and how annotators teach them."""
