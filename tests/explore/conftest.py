import pytest
from sklearn.datasets import load_wine


@pytest.fixture(scope="session")
def wine():
    data = load_wine(as_frame=True)
    return data.data, data.target_names[data.target]
