from broquel.core.explained import (
    Source,
    Term,
    at_least,
    best,
    half,
    minus,
    multiplied,
    plus,
    replaced,
    rows,
    set_aside,
    total,
)

A, B = Term("a", 3), Term("b", -6)


def test_half_rounds_down_below_zero_too():
    assert (half("", A).value, half("", A, B).value) == (1, -2)


def test_a_term_that_is_set_aside_stays_and_does_not_count():
    term = total("sum", A, set_aside(total("c", B), "why"))
    assert term.value == 3
    assert [row.counts for row in rows(term)] == [True, True, False, False]


def test_an_addition_comes_after_halving_and_multiplying():
    assert [plus(term, A).value for term in (half("", A), multiplied("", 2, A), minus(A))] == [
        4,
        9,
        0,
    ]


def test_a_minimum_is_a_term_of_its_own_and_only_where_needed():
    raised = at_least(1, total("", B), Source.TEXT)
    assert (raised.value, [part.value for part in raised.parts]) == (1, [-6, 7])
    assert at_least(3, A, Source.TEXT) is A


def test_a_replaced_number_keeps_what_it_was():
    term = replaced(total("sum", A, B), Term("typed", 9, Source.GM), "why")
    assert (term.label, term.value, term.source) == ("sum", 9, Source.GM)
    assert [(part.value, part.unused) for part in term.parts] == [(-3, "why"), (9, None)]


def test_of_equal_best_terms_only_one_counts():
    assert total("", *best([B, A, Term("c", 3)])).value == 3


def test_source_and_owner_are_inherited_until_a_term_has_its_own():
    inner = total("inner", B, source=Source.GM, owner="c2")
    term = total("outer", A, inner, source=Source.TEXT, owner="c1")
    assert [(row.depth, row.source, row.owner) for row in rows(term)] == [
        (0, Source.TEXT, "c1"),
        (1, Source.TEXT, "c1"),
        (1, Source.GM, "c2"),
        (2, Source.GM, "c2"),
    ]


def test_a_subtracted_term_takes_one_row():
    assert [row.term.value for row in rows(minus(total("IP", A)))] == [-3, 3]
