"""The networks that agents play with, and the weights file that holds one."""
