"""The private names that subshells.py and settings.py of kurs/labs/ lean on."""

from inspect import getsource, signature

import ipywidgets as widgets
from ipykernel.comm.comm import BaseComm
from ipykernel.kernelbase import Kernel

from kurs.labs import controls
from kurs.labs.lab import Lab


def test_ipykernel_still_asks_a_comms_reply_subshell_for():
    assert list(signature(BaseComm._reply_subshell_for).parameters) == ["self", "data", "default"]
    assert '"_reply_subshell_for"' in getsource(Kernel.shell_channel_thread_main)


def test_a_prompt_labs_reply_subshell_for_gives_the_browsers_choice():
    slider = controls.slider("N", 0, 0, 5)
    Lab("Prompt", lambda n: [], {"n": slider})
    assert slider.comm._reply_subshell_for({}, "the browser's") == "the browser's"


def test_ipywidgets_still_keeps_labels_and_values_in_options_full():
    assert widgets.Dropdown(options=[1, 2])._options_full == (("1", 1), ("2", 2))
