"""Every measure of any game, from its `options` alone."""
