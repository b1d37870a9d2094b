"""What matplotlib draws: saved pictures, still figures and `.plot`."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text
from numpy.testing import assert_allclose
from PIL import Image

import kurs
from kurs import labs
from tests.helpers.paper import misplaced, results
from tests.helpers.seen import lightness, seen
from tests.helpers.worlds import WORLDS, robot


def pixels(figure):
    figure.set_dpi(300)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = np.asarray(canvas.buffer_rgba())

    def colour(ax, x, y):
        across, up = ax.transData.transform((x, y))
        return to_hex(image[len(image) - 1 - int(up), int(across), :3] / 255)

    return colour


def test_a_saved_dashboard_has_the_live_ones_marks():
    lab = labs.dashboard(exploration=0.37, state=0)
    figure, view = lab.picture.figure(), seen(lab)
    (curves, coverage, ladder, *tile_maps), colour = figure.axes, pixels(figure)
    assert_allclose(curves.lines[1].get_data(), view["V convergence"].series("TD"), atol=0.03)
    ((_, parts),) = view["Coverage"].bars.values()
    assert_allclose([bar.get_width() for bar in coverage.patches], [p[1] for p in parts], atol=1e-4)
    scores = [float(text) for text, _ in view["Exact return"].bars.values()]
    assert_allclose([bar.get_width() for bar in ladder.patches], scores, atol=0.006)
    for ax, live in zip(tile_maps, view["Q table"].tile_maps, strict=True):
        for tile in set(range(243)) - {0, 1, 27, 28}:  # those under the picked state's outline
            row, column = divmod(tile, 27)
            assert colour(ax, column, row) == (live.full | live.dots).get(tile, "#ffffff")
            assert colour(ax, column + 0.38, row + 0.35) == live.full.get(tile, "#ffffff")


@pytest.mark.parametrize("name", ["robot", "huge robot", "gambler", "cliff", "1,000 by 25"])
def test_no_text_of_a_saved_dashboard_is_cut_off_or_overlaps(name):
    assert misplaced(labs.dashboard(world=WORLDS[name]()).picture.figure()) == []


def test_saved_pictures_carry_their_settings_and_overwrite_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dashboard-1.svg").write_text("mine")
    lab = labs.dashboard(exploration=0.37, data_set=12)
    for kind in "svg", "png", "pdf":
        lab.buttons[kind].click()
    assert "Saved as dashboard-1.pdf" in seen(lab).text
    words = "".join(ElementTree.parse("dashboard-2.svg").getroot().itertext())
    assert "Exploration: 0.37" in words and "Data set: 12" in words and "Matplotlib" in words
    assert Image.open(io.BytesIO((tmp_path / "dashboard-1.png").read_bytes())).width > 2000
    assert (tmp_path / "dashboard-1.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(FileExistsError):
        lab.save("dashboard-1.svg")
    with pytest.raises(ValueError, match=r"\.png, \.svg or \.pdf"):
        lab.save("dashboard.gif")
    assert (tmp_path / "dashboard-1.svg").read_text() == "mine"


def test_a_users_style_and_names_do_not_spoil_a_saved_picture(tmp_path):
    world = kurs.MDP(np.ones((1, 1, 1)), [[1]], horizon=9, state_names=[r"$\no$"])
    lab = labs.dashboard(world=world)
    usual = lab.save(tmp_path / "usual.png").read_bytes()
    with plt.style.context("dark_background"):
        assert lab.save(tmp_path / "dark.png").read_bytes() == usual


@pytest.mark.filterwarnings("error")
def test_every_result_plots_on_the_axes_given_or_on_new_ones():
    plt.close("all")  # another test in this process may have left one open
    for result in results():
        ours, other = Figure().subplots(1, 2)
        assert result.plot(ax=ours) is ours and ours.has_data() and not other.has_data()
        ours.figure.savefig(io.BytesIO())
    assert not plt.get_fignums()
    assert result.plot().figure is plt.gcf()
    plt.close()
    with pytest.raises(TypeError, match="ax must be"):
        result.plot(Figure())


def test_plot_draws_a_plan_and_a_table():
    ax = kurs.value_iteration(kurs.Grid("G.S\n#..", discount=0.5)).plot(Figure().subplots())
    texts = {
        tuple(np.round(t.get_position())): t.get_text() for t in ax.texts if t.get_text() != "S"
    }
    assert texts == {(0, 0): "+1", (1, 0): "0.96", (2, 0): "0.44", (1, 1): "0.44", (2, 1): "0.18"}
    colour = pixels(ax.figure)
    shades = [lightness(colour(ax, x + 0.3, y + 0.3)) for x, y in [(2, 1), (1, 1), (1, 0)]]
    assert shades == sorted(set(shades))

    q = kurs.q_learning(kurs.collect(robot(), ["wait", "wait"], 0.5))
    ax = q.plot(Figure().subplots())
    assert {"high", "recharge", f"{q['low', 'wait']:.2f}"} < {
        t.get_text() for t in ax.findobj(Text)
    }
    ax = kurs.coverage(kurs.collect(robot(), ["wait", "wait"])).plot(Figure().subplots())
    assert [bar.get_height() for bar in ax.patches] == [1, 0, 4]
