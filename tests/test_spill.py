"""What is computed in parts, from mapped files, equals what numpy computes whole."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from shinar.disambiguation import collocations
from shinar.kg import spill
from shinar.kg.linear import weighted_sums
from shinar.kg.resources import LEAST_MEMORY, Resources
from shinar.release.errors import ShinarError

HEIGHT, WIDTH = 9, 6
ENTRY = st.tuples(st.integers(0, HEIGHT - 1), st.integers(0, WIDTH - 1), st.integers(1, 9))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with patch.multiple(spill, _ROWS_AT_ONCE=4, _ENTRIES_AT_ONCE=3), patch.object(collocations, "_KEYS_AT_ONCE", 3):
        yield tmp_path_factory.mktemp("spill")


@given(st.lists(st.lists(ENTRY)), st.lists(st.integers(0, HEIGHT - 1), min_size=1))
def test_a_matrix_is_the_sum_of_its_entries(folder, parts, rows):
    whole, again = np.zeros((2, HEIGHT, WIDTH), int)
    for row, column, value in (entry for part in parts for entry in part):
        whole[row, column] += value
    arrays = [tuple(np.array(part, int).reshape(-1, 3).T) for part in parts]
    matrix = spill.matrix_of(folder, np.int32, HEIGHT, WIDTH, arrays)
    for some, columns, values in spill.entries_of(matrix):
        np.add.at(again, (some, columns), values)
    assert again.tolist() == matrix.whole().toarray().tolist() == whole.tolist()
    assert matrix[rows].toarray().tolist() == whole[rows].tolist()
    assert matrix.row_sums().tolist() == whole.sum(1).tolist()
    assert matrix.whole().has_canonical_format


@given(st.sampled_from([np.int8, np.float16]), st.integers(0, 99))
def test_sums_of_narrow_rows(kind, seed):
    chance = np.random.default_rng(seed)
    table = chance.uniform(-127, 127, (WIDTH, 8)).astype(kind)[:, 2:5]
    weights = sparse.random_array((HEIGHT, WIDTH), density=0.4, format="csr", rng=chance)
    assert np.allclose(weighted_sums(weights, table), weights @ table.astype(float), atol=1e-3)


@given(st.lists(st.sampled_from([-(2**63), -5, 0, 7, 2**50, 2**63 - 1])))
def test_keys_are_counted_across_parts(folder, keys):
    collocations.save_counts(folder, "counts", spill.spooled(folder, np.int64, [np.array(keys, np.int64)]))
    saved = collocations.load_counts(folder, "counts")
    assert list(zip(saved.keys, saved.counts, strict=True)) == [(key, keys.count(key)) for key in sorted(set(keys))]
    assert saved.indptr[-1] == len(set(keys))


@given(st.integers(1, 10**8), st.integers(1, 10**9))
def test_the_memory_that_a_refusal_asks_for_is_enough(synsets, entries):
    with pytest.raises(ShinarError, match="do not fit in 2.5 GB") as refused:  # noqa: RUF043
        Resources(LEAST_MEMORY).require_room(synsets, entries + 10**7)
    asked = str(refused.value).partition("--memory ")[2].partition("GB")[0]
    Resources(int(asked) * 1e9).require_room(synsets, entries + 10**7)
