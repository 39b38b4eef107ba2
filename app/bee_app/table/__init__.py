"""The browser table behind `bee play`. Its routes serve its own page, and are no public interface."""
