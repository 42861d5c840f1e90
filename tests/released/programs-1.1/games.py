# games.py
import nimsweep

class OnePass(nimsweep.HeapGame):
    name = "one-pass"

    def start(self, heap):                  # the position for term `heap` of the sequence
        return heap, True

    def options(self, position):            # self.moves is the swept set, ascending
        heap, may_pass = position
        smaller = [(heap - s, may_pass) for s in self.moves if s <= heap]
        return [*smaller, (heap, False)] if may_pass and smaller else smaller

    def window(self):                       # what makes a period provable
        return self.moves[-1]

class Fraction(nimsweep.HeapGame):
    name = "fraction"
    k: int                                  # a parameter

    def options(self, heap):
        return range(heap - heap // self.k, heap)
