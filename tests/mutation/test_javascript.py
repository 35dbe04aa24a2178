from tests.mutation import trees
from tests.mutation.tools import STRYKER, mutant_with, mutation
from tests.support import node
from tests.support.tools import needs


@needs("node", "npm")
def test_a_file_that_is_named_like_a_test_is_left_out_only_if_it_declares_one(project):
    node.provide(project.root, STRYKER)
    result = mutation(trees.NODE_WITH_DOUBTFUL_NAMES.plant(project))
    assert mutant_with(result, "(kg > 10 ?")["status"] == "killed"
    assert mutant_with(result, "(kg < 10 ?")["status"] == "survived"
