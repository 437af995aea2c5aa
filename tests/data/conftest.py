import itertools

import pytest

from tui_bandit.core.errors import InputError
from tui_bandit.data.options import Options
from tui_bandit.data.reading import read_files


@pytest.fixture
def write(tmp_path):
    """Save text or bytes under a new name, and return the path."""
    numbers = itertools.count(1)

    def save(content, name=None):
        path = tmp_path / (name or f"{next(numbers)}.csv")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return save


@pytest.fixture
def read(write):
    return lambda content, **options: read_files([write(content)], Options(**options))


@pytest.fixture
def refusal(read):
    def message(content, **options):
        with pytest.raises(InputError) as caught:
            read(content, **options)
        return caught.value.message

    return message
