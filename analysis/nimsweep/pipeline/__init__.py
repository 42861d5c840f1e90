"""From a checked study to its merged tables. No game is named here."""
