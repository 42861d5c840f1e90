"""Long computations: they say what they are doing, and hopeless ones are refused."""

import logging

from nimsweep.inputs import InputError, limits

LOG = logging.getLogger("nimsweep.activity")
SILENT_SECONDS = 4  # after which a command says what it is doing


def tell(words: str) -> None:
    """Say what a long computation is doing.

    The commands show the last words that were told. In Python they are a log at the level DEBUG.
    """
    LOG.debug(words)


def refuse_more_than_a_day(seconds: float, what: str) -> None:
    """Refuse work that cannot be cut into shards, and is expected to take longer than one may."""
    if seconds > limits.DAY:
        raise InputError(
            f"{what} would take about {seconds / limits.DAY:,.1f} days, and the limit is one; ask for less"
        )
