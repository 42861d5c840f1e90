"""One experiment for each kind of table. To add one, write an `Experiment` and list it here."""

from nimsweep.experiments.base import Experiment
from nimsweep.experiments.coin_density import CoinDensity
from nimsweep.experiments.coin_games import GAMES
from nimsweep.experiments.coin_period import CoinPeriod
from nimsweep.experiments.coin_value import CoinValue
from nimsweep.experiments.subtraction_density import SubtractionDensity
from nimsweep.experiments.subtraction_period import SubtractionPeriod

EXPERIMENTS: dict[tuple[str, str], type[Experiment]] = {
    ("subtraction", "period"): SubtractionPeriod,
    ("subtraction", "density"): SubtractionDensity,
    **{(game, "period"): CoinPeriod for game in GAMES},
    **{(game, "density"): CoinDensity for game in GAMES},
    **{(game, "value"): CoinValue for game in GAMES},
}
