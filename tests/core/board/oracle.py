"""Cover worked out slowly and literally from the rules, sharing no code with `sight`."""

from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from math import ceil, floor

INSET = Fraction(1, 1024)


def cover(grid, source, target, others, is_area=False):
    def touches(point, body):
        return any(max(abs(point[0] - x), abs(point[1] - y)) <= 1 for x, y in body.cells)

    def height(body):
        return body.elevation + max(grid.cell(point).elevation for point in body.cells)

    own = {*source.cells, *target.cells}
    crowd = {
        point
        for other in others
        if other.id not in (source.id, target.id)
        and target.size - other.size <= 1
        and not (is_area and source.at in other.cells)
        for point in other.cells
    } - own

    @cache
    def terrain(point):
        cell = grid.cell(point)
        is_own_barricade = touches(point, source) and not touches(point, target) and not is_area
        if point in own or (cell.degree in (1, 2) and is_own_barricade):
            return 0
        return 0 if cell.low and height(source) > height(target) else cell.degree

    def degree(home, start, end):
        cells = [home, *crossed(start, end)]
        met = [max(terrain(point), point in crowd) for point in cells]
        for (x, y), (next_x, next_y) in pairwise(cells):
            if x != next_x and y != next_y:
                met.append(min(terrain((x, next_y)), terrain((next_x, y))))
        return max(met)

    def verdict(home, start):
        lines = [degree(home, start, end) for end in inside(target, (INSET, 1 - INSET))]
        for level, share in ((3, 1), (2, Fraction(3, 4)), (1, Fraction(1, 2))):
            if sum(line >= level for line in lines) >= share * len(lines):
                return level
        return 0

    offsets = (Fraction(1, 2),) if is_area else (Fraction(0), Fraction(1))
    return min(
        verdict((x, y), (x + across, y + down))
        for x, y in source.cells
        for across, down in product(offsets, offsets)
    )


def inside(body, offsets):
    return [(x + a, y + b) for x, y in body.cells for a, b in product(offsets, offsets)]


def crossed(start, end):
    """The cells whose inside a segment crosses, in order."""
    times = {Fraction(0), Fraction(1)}
    for a, b in zip(start, end, strict=True):
        if a != b:
            times.update((n - a) / (b - a) for n in range(ceil(min(a, b)), floor(max(a, b)) + 1))
    return [
        tuple(floor(a + (b - a) * (early + late) / 2) for a, b in zip(start, end, strict=True))
        for early, late in pairwise(sorted(times))
    ]
