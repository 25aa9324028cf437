"""Accounts, logins and searches, on both databases."""

from forecue.records.events import Merge, Person
from forecue.store import accounts, erasure, erasure_record, patient_search, patients
from forecue.store.accounts import Account, Login


def test_an_account_is_one_whatever_its_case_and_takes_its_logins_with_it(log):
    live, expired = Login("a", "ZOË", "", "9999"), Login("b", "Ann", "", "2000")
    with log.database.writing() as connection:
        accounts.save(connection, Account("Zoë", "rater", "old"))
        accounts.save(connection, Account("ZOË", "instructor", "new"))
        for login in live, expired:
            accounts.add_login(connection, login)
        assert accounts.everyone(connection, hold=True) == {"zoë": ("Zoë", "instructor", "new")}
        assert accounts.live_logins(connection) == [live]
        accounts.remove(connection, "zoë")
        assert (accounts.everyone(connection), accounts.live_logins(connection)) == ({}, [])


def test_a_patient_is_found_by_part_of_a_former_id_until_erased(log):
    patients.add(log.database, [Person("old-1"), Person("new"), Merge("new", "old-1")])
    found, total = patient_search.search(log.database, "LD-", 9, 0)
    assert ([person.patient for person in found], total) == (["new"], 1)
    erasure.erase_patient(log.database, "new", "Ann")
    assert patient_search.search(log.database, "LD-", 9, 0) == ([], 0)
    assert erasure_record.newest(log.database, 9)[0][0][1:] == ("Ann", "patient erased", "")
