from goldguard.golden.authoring.endpoint import Endpoint
from goldguard.golden.authoring.model import Model
from tests.authoring.support import completion


def test_a_question_is_masked(project, server, monkeypatch):
    monkeypatch.chdir(project.write({".env": "SHOP_TOKEN=made-up-7f3a9c41d2e8\n"}).root)
    server.answers(completion({}))
    model = Model(Endpoint("openai", f"{server.url}/openai/v1", "scripted", 30, ""))
    model.ask("Send made-up-7f3a9c41d2e8 to redis://:tiger@cache.", {"type": "object"})
    assert server.requests[0].prompt == "Send [masked SHOP_TOKEN] to redis://:[masked]@cache."
