import nimsweep


class Rook(nimsweep.VectorGame):
    name = "rook"

    def options(self, position):
        x, y = position
        return [(x - k, y) for k in range(1, x + 1)] + [(x, y - k) for k in range(1, y + 1)]
