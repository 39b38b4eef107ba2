"""What a tournament found: its rows, their statistics, and the folder that stores them."""
