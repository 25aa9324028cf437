from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecue.records.events import Merge, Person
from forecue.records.patient_index import AmbiguousIdError, ClashError, IdentityError, PatientIndex


def index_of(*entries):
    index = PatientIndex()
    index.take(entries)
    return index


def test_a_bare_id_finds_its_patient_until_a_second_assigner_uses_it():
    index = index_of(Person("North::41", "male"))
    assert list(index.people) == [index.find("41")] == ["41"]
    index.admit(Person("South::41", "male"))
    assert sorted(index.people) == ["North::41", "South::41"]
    assert index.current("41") == "North::41"
    with pytest.raises(AmbiguousIdError, match="North::41, South::41"):
        index.find("41")


def test_a_record_without_an_assigner_goes_to_the_first_that_claims_it():
    index = index_of(Person("41", "male"), Person("North::41", None, 1950), Person("North::41"))
    assert index.people == {"41": Person("41", "male", 1950, identifiers=("North::41",))}


@pytest.mark.parametrize(
    "other",
    [
        Person("41", "female"),
        Person("North::41", None, 1951),
        Person("41", None, 1950, date(1950, 9, 9)),
    ],
)
def test_another_sex_or_birth_is_a_clash_unless_it_is_vouched_for(other):
    index = index_of(Person("41", "male", 1950, date(1950, 1, 1)))
    with pytest.raises(ClashError):
        index.admit(other)
    index.admit(other._replace(vouched=True))
    assert not index.people["41"].differences(other)


def test_a_shared_identifier_joins_two_hospitals_records_but_not_one_hospitals_two_patients():
    national = ("NHS::555",)
    joined = index_of(
        Person("North::1", identifiers=national), Person("South::2", identifiers=national)
    )
    assert list(joined.people) == [joined.find("2")] == ["1"]
    twins = index_of(
        Person("North::1", identifiers=national), Person("North::2", identifiers=national)
    )
    assert list(twins.people) == ["1", "2"]


def test_a_merge_is_followed_through_any_identifier_and_only_its_own_assigners():
    index = index_of(
        Person("Region::9", identifiers=("North::1",)),
        Person("South::1"),
        Merge("North::2", "North::1"),
    )
    assert [index.find(id_) for id_ in ("9", "North::1", "South::1")] == ["2", "2", "1"]


def test_the_surviving_id_becomes_the_key_of_records_that_were_joined_already():
    shared = ("NHS::555",)
    index = index_of(
        Person("old", identifiers=shared), Person("new", identifiers=shared), Merge("new", "old")
    )
    assert list(index.people) == [index.find("old")] == ["new"]


def test_a_merge_forgives_one_wrong_detail_and_refuses_two():
    people = Person("a", "male", 1940), Person("b", "male", 1904), Person("c", "female", 1995)
    index = index_of(*people, Merge("a", "b"), people[1])
    index.admit(people[1])
    assert index.people["a"] == people[0]
    with pytest.raises(ClashError):
        index.merge(Merge("a", "c"))


IDS = st.sampled_from(["1", "2", "A::1", "A::2", "B::1", "B::2"])
ENTRIES = st.builds(Merge, IDS, IDS) | st.builds(
    Person,
    IDS,
    identifiers=st.lists(st.sampled_from(["N::1", "N::7", "A::2"]), max_size=1).map(tuple),
)


@given(st.lists(ENTRIES, max_size=8))
def test_whatever_comes_every_key_finds_its_patient_and_no_earlier_key_is_lost(entries):
    index, seen = PatientIndex(), set()
    for entry in entries:
        try:
            index.take([entry])
        except IdentityError:
            break
        seen |= index.people.keys()
        assert not index.people.keys() & index.former.keys()
        assert all(index.current(key) in index.people for key in seen)
