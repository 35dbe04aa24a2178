import pytest

from goldguard.core.confinement.confined import ConfinedSupervisor, confinement_of
from goldguard.golden.generation.inputs import generate, target_info
from goldguard.golden.stages.extract import read_sources
from tests.support.oracle import demo, golden
from tests.support.tools import bare_python, empty_environment  # noqa: F401


@pytest.fixture
def function(project):
    """Writes a feature whose golden and real code are expressions in `x`, and whose vectors are inputs."""

    def write(gold, *examples, real=None, text="It works.", files=None, **settings):
        source = gold if "def " in gold else golden(gold)
        real = source if real is None else real if "def " in real else golden(real)
        vectors = [item if isinstance(item, dict) and "id" in item else {"input": item} for item in examples]
        runs = {} if "real_cmd" in settings else {"call": "real:execute"}
        return demo(project, text, real, source, vectors, files, **{**runs, "fuzz": 200, **settings})

    return write


@pytest.fixture
def generated(function):
    """Generation alone, without the runs."""

    def run(*description, count=200, seeds=(42,), jobs=0, **settings):
        feature = function(*description, **settings).feature()
        sources = read_sources(feature)
        info = target_info(feature, sources.authored.targets["default"], sources.vectors)
        with ConfinedSupervisor(confinement_of(feature.project), jobs) as supervisor:
            return generate(info, count, seeds, supervisor)

    return run


@pytest.fixture
def inputs(generated):
    return lambda *description, **options: [
        vector["input"] for vector in generated(*description, **options).vectors
    ]
