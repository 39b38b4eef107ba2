"""What a game's rules are built from: records, the common fields, random draws, seeds and piles."""
