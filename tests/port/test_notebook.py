import nbformat
from jupyter_client.manager import start_new_kernel

from octnn.port import port
from tests.port.folders import lay_out

SCRIPT = """%% A line
plot(1:3); xlabel('\\theta')  % a call that gives a value
%% A subplot takes its place
subplot(1, 2, 1); plot(1:2);
%% Ask
while input('q ends: ', 's') != 'q', end
"""


def test_cells_show_only_what_is_new_and_need_nobody_to_answer(tmp_path):
    port(lay_out(tmp_path / "m", main=SCRIPT), tmp_path, verify=False, notebook=True)
    kernel, client = start_new_kernel(cwd=str(tmp_path))
    shown = []
    try:
        for cell in nbformat.read(tmp_path / "main.ipynb", as_version=4).cells:
            messages = []
            reply = client.execute_interactive(
                cell.source, output_hook=messages.append, allow_stdin=False, timeout=100
            )
            assert reply["content"]["status"] == "ok", reply["content"]
            shown.append([each["msg_type"] for each in messages if "data" in each["content"]])
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    assert shown == [[], ["display_data"], ["display_data"], []]
