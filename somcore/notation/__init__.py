"""Numbers, edges and lines of arithmetic as people type and read them."""
