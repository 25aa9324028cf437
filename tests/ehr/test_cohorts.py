from datetime import date

import pytest

from forecue.ehr.cohorts import read_cohort
from forecue.ehr.graphs import read_names, read_triples
from forecue.errors import FileError
from forecue.records.cohorts import Enrolment

DAY = date(2020, 3, 25).toordinal()


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "table.csv").write_text(text)
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "patient,label,match_group,fold,index_date\n7,1,4,2,2020-03-25\n8,0,4,2,2020-03-25\n",
        "Study\n\nPatient ID;Case;Match Group;Fold;Index Date\n7;Yes;4;2;25.03.2020\n8;no;4;2;\n",
        "index,subject_id,label,group,fold,index_date\n0,7.0,1.0,4.0,2.0,3/25/2020\n1,8,0,4,2,NaN\n",
        "id\ty\tstratum\tfold\tindex\n7\tTRUE\t4\tFold 2\t25 Mar 2020\n8\tN\t4\t2\t20200325\n",
    ],
)
def test_a_cohort_reads_the_same_however_it_was_saved(saved, text):
    expected = [Enrolment("7", True, "4", 2, DAY), Enrolment("8", False, "4", 2, DAY)]
    assert read_cohort(saved(text)).enrolled == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("patient,label\na,2\n", "line 2: '2' is not a label"),
        ("patient,label\na,1\na,0\n", "line 3: this patient is also on line 2"),
        ("patient,label,fold\na,1,0\nb,0,\n", "line 3: '' is not a fold"),
        ("patient,label,group,fold\na,1,g,0\nb,0,g,1\n", "'g' is in folds 0 and 1"),
        ("patient,label,index_date\na,1,03/04/2020\n", "--date-order"),
        ("patient,label,index_date\na,1,2020\nb,0,2021\n", "'2020' is not a date"),
        ("patient,label,index_date\na,1,2020-01-01\nb,0,\n", "line 3: the row has no index date"),
        ("patient,code\na,x\n", "'patient,label' is needed"),
    ],
)
def test_a_doubtful_cohort_is_refused_with_its_cause(saved, text, cause):
    with pytest.raises(FileError, match=cause):
        read_cohort(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "head,relation,tail\nICD9:428.0,is_a,CCS:108\n",
        "Object;Subject;Predicate;Source\nCCS:108;icd9cm:4280;IS_A;AHRQ\n",
        "ICD9:428.0\tis_a\tCCS:108\nICD9:4280\tis_a\tCCS:108\n",
    ],
)
def test_triples_read_the_same_however_they_were_saved(saved, text):
    assert read_triples(saved(text)) == [("ICD9:428.0", "is_a", "CCS:108")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("head,relation,tail\na,,b\n", "line 2"), ("a,b,is_a\nb,c,is_a\n", "middle column")],
)
def test_doubtful_triples_are_refused(saved, text, cause):
    with pytest.raises(FileError, match=cause):
        read_triples(saved(text))


def test_names_meet_codes_in_their_one_spelling(saved):
    assert read_names(saved("Code,Label\nicd10:I509,Failure\n")) == {"ICD10:I50.9": "Failure"}
