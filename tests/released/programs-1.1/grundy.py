import nimsweep


class Grundy(nimsweep.HeapGame):
    """Grundy's game: split a heap into two of unequal size."""

    name = "grundy"

    def options(self, heap: int) -> list[nimsweep.Split]:
        return [nimsweep.Split(small, heap - small) for small in range(1, (heap + 1) // 2)]
