"""The documented chance streams (splitmix64), in plain Python, for the reference models."""

WORD = 2**64


def below(streams, k, n):
    """Advance stream k and return a number in range(n)."""
    streams[k] = z = (streams[k] + 0x9E3779B97F4A7C15) % WORD
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % WORD
    z = (z ^ z >> 27) * 0x94D049BB133111EB % WORD
    z ^= z >> 31
    return (z >> 32) * n >> 32


def shuffle(streams, k, items):
    """Shuffle a list in place, from its last item to its second."""
    for i in range(len(items) - 1, 0, -1):
        j = below(streams, k, i + 1)
        items[i], items[j] = items[j], items[i]
