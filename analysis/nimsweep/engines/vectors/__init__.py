"""The fast paths of vector subtraction and Wythoff's game: a file for each measure, and the tables that they share."""
