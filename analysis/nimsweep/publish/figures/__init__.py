"""Figures. `drawing` picks the file for each kind, and each of these draws its figure and has a `_caption`.

    plots               scatter, line, histogram and heatmap, of the rows that `points` collects
    sequence_pictures   sequence, and the default galleries
    bitmaps             bitmap
    distributions       the default figures that count every row, such as `period` and `period-distribution`
    curves              the default figures of densities and counts
    tiles               the default map of codes
    limiting_densities  the limits of a fit, with the caption of their table in fits/

measures/presentation/ lists each measure's default figures, and may give one the first words of its caption.
`canvas`, `colours`, `ticks` and `cell_images` have the look that all share, and `own_plots` lends it to pyplot.
"""
