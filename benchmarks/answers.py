"""Compares the outputs of two contenders."""

import filecmp
import heapq
import math
from contextlib import ExitStack
from itertools import zip_longest

from workspace import files_of


def lines_of(output, stack):
    """The lines of an output; those of several parts, each sorted, are merged."""
    return heapq.merge(*(stack.enter_context(part.open("rb")) for part in files_of(output)))


def fields_agree(ours, theirs, tolerance):
    try:
        return ours == theirs or math.isclose(float(ours), float(theirs), **tolerance)
    except ValueError:
        return False


def lines_agree(ours, theirs, tolerance):
    if ours == theirs:
        return True
    if ours is None or theirs is None or not tolerance:
        return False
    ours, theirs = ours.split(b"\t"), theirs.split(b"\t")
    return len(ours) == len(theirs) and all(fields_agree(*pair, tolerance) for pair in zip(ours, theirs))


def first_difference(ours, theirs, tolerance):
    """None if the outputs agree: in every byte or, given math.isclose's `tolerance`, number for number."""
    our_files, their_files = files_of(ours), files_of(theirs)
    if not any(part.stat().st_size for part in our_files):
        return "our output is empty"
    filecmp.clear_cache()
    if len(our_files) == len(their_files) == 1 and filecmp.cmp(*our_files, *their_files, shallow=False):
        return None
    with ExitStack() as stack:
        for number, pair in enumerate(zip_longest(lines_of(ours, stack), lines_of(theirs, stack)), 1):
            if not lines_agree(*pair, tolerance):
                return f"line {number} is {pair[0]!r:.200} here and {pair[1]!r:.200} there"
    return None
