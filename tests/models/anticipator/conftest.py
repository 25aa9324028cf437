import pytest

from forecue.models.anticipator.training import train
from tests.models.anticipator.procedures import resuscitations


@pytest.fixture(scope="session")
def model():
    return train(resuscitations(60), origin="generated")
