"""What can be asked of a game: the keys and the columns of each measure.

Its words and figures are in `presentation/`, and what computes it is in `engines/`.
"""
