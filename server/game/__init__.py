"""A game with a purpose: the items that a release is unsure of, the players' votes, and what follows from them."""
