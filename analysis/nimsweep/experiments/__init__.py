"""One experiment for each kind of table. To add one, write an `Experiment` and list it here."""

from nimsweep.experiments.base import Experiment
from nimsweep.experiments.subtraction_period import SubtractionPeriod

EXPERIMENTS: dict[tuple[str, str], type[Experiment]] = {
    ("subtraction", "period"): SubtractionPeriod,
}
