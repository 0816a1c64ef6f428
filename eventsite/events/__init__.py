"""Events as the pages, the API and the exports all see them."""
