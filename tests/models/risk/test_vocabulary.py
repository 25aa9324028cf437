import torch

from forecue.models.risk import transe
from forecue.models.risk.vocabulary import MAX_EVENTS, NONE, Vocabulary
from forecue.records.histories import History, Triple


def vocabulary(codes, graph=(), **limits):
    histories = [History.of(str(n), [(code, 1) for code in codes]) for n in range(5)]
    return Vocabulary.of(histories, graph, **limits)


def neighbours(words, code):
    names = {row: name for name, row in words.entities.items()}
    return [names[row] for row in words.look_up(code).tails]


def test_an_icd_code_has_its_ancestors_for_neighbours_without_any_file():
    found = neighbours(vocabulary(["ICD9:427.31"]), "ICD9:427.31")
    assert found[0] == "ICD9:427.3"
    assert {"ICD9:427", "ICD9:420-429"} <= set(found)


def test_a_narrower_code_or_one_of_the_other_revision_reads_as_the_one_that_was_learned():
    words = vocabulary(["ICD9:401", "ICD9:427"])
    assert words.look_up("ICD9:427.31").row == words.entities["ICD9:427"]
    assert words.look_up("ICD10:I10").row == words.entities["ICD9:401"]
    assert not words.look_up("SNOMED:38341003").known


def test_a_code_never_seen_is_known_through_a_neighbour_that_was():
    graph = [Triple("X:seen", "causes", "X:harm"), Triple("X:new", "causes", "X:harm")]
    words = vocabulary(["X:seen"], graph)
    assert (words.look_up("X:new").row, neighbours(words, "X:new")) == (NONE, ["X:harm"])
    assert not vocabulary(["X:seen"], graph, width=0).look_up("X:new").known


def test_the_walk_crosses_a_cross_reference_and_goes_up_but_not_to_siblings():
    graph = [
        Triple("D:1", "xref", "X:a"),
        Triple("D:1", "is_a", "D:0"),
        Triple("D:2", "is_a", "D:0"),
    ]
    assert neighbours(vocabulary(["X:a"], graph), "X:a") == ["D:1", "D:0"]


def test_gaps_run_between_the_events_that_are_read_and_the_latest_are_kept():
    words = vocabulary(["X:a"])
    encoded = words.encode(History.of("", [("X:a", 30), ("X:odd", 20), ("X:a", 5), ("X:a", 5)]))
    assert (list(encoded.places), list(encoded.gaps)) == ([0, 2, 3], [0, 25, 0])
    long = words.encode(History.of("", [("X:a", day) for day in range(1, 2000)]))
    assert (len(long), long.before[-1]) == (MAX_EVENTS, 1)


def test_transe_puts_each_head_nearest_its_own_tail():
    torch.manual_seed(0)
    entity, relation = torch.nn.Embedding(45, 16), torch.nn.Embedding(2, 16)
    torch.nn.init.normal_(entity.weight, std=0.25)
    torch.nn.init.normal_(relation.weight, std=0.25)
    triples = torch.tensor([(head, 1, 1 + head % 4) for head in range(5, 45)])
    transe.initialise(entity, relation, triples, steps=100)
    to_each = [
        transe.distances(entity, relation, triples.index_fill(1, torch.tensor(2), tail))
        for tail in range(1, 5)
    ]
    assert (torch.stack(to_each).argmin(0) + 1).tolist() == triples[:, 2].tolist()
