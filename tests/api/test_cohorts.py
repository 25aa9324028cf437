from forecue.api.cohorts import CohortSource


def test_the_morning_of_an_index_day_east_of_greenwich_is_not_in_the_history(tmp_path):
    events, cohort = tmp_path / "events.csv", tmp_path / "cohort.csv"
    visits = {"2020-03-04T23:00+10:00": "ICD10:I10", "2020-03-05T08:00+10:00": "ICD10:R06.02"}
    rows = (f"{patient},{time},{code}\n" for patient in "ab" for time, code in visits.items())
    events.write_text("patient,time,code\n" + "".join(rows))
    cohort.write_text("patient,label,index_date\na,1,2020-03-05\nb,0,2020-03-05\n")
    histories = CohortSource(events, cohort).study().cohort.histories
    assert [(each.codes, each.before) for each in histories] == [(("ICD10:I10",), (1,))] * 2
