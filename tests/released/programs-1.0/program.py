"""A user's program for nimsweep 1.0. printed.txt is what that release printed."""

import nimsweep


def kayles(row):
    return [nimsweep.Split(left, row - left - hit) for hit in (1, 2) for left in range(row - hit + 1)]


print([nimsweep.Game(kayles).value(row) for row in range(12)])
value, outcome, winning_moves, _ = nimsweep.solve("welter", [1, 2, 5, 9])
print(value, outcome, winning_moves)
print(nimsweep.period([2, 4, 7]), nimsweep.values([2, 5, 7], 10))
study = {"sweeps": {"s": {"game": "subtraction", "sets": {"size": 2, "max": 6}}}}
((sweep, unit, sets, shards, seconds, disk),) = nimsweep.forecast(study, "out")
print(sweep, unit, sets)
results = nimsweep.run(study, "out")
print(results.table("s").columns, results.table("s").rows())
checked, faults = nimsweep.verify("out")
print(bool(checked), list(faults))
