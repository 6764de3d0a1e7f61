import signal

import pytest

from tests.lsp.endings import ENDINGS, Served, survivors


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_server_and_its_workers_end_while_a_child_waits_on_its_model(shop, ending):
    with Served(shop) as served:
        processes = served.busy()
        assert len(processes) > 1
        ENDINGS[ending](served)
        assert not survivors(processes)
        assert (served.server.wait(), served.server.stderr.read()) == (ending != "shutdown", b"")


def test_answers_a_malformed_request_and_ends_though_stuck_writing_a_reply(shop):
    with Served(shop) as served:
        served.send(id=2, method="workspace/executeCommand", params={})
        assert served.reply(2)["error"]["code"] == -32602
        served.send(id="x" * 2_000_000, method="workspace/executeCommand", params={})
        served.server.stdout.read(100)
        served.server.send_signal(signal.SIGTERM)
        assert served.server.wait(20) == 1
