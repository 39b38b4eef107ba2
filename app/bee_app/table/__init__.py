"""The browser table behind `bee play`. The manual lists its routes."""
