"""The dashboard as it is usually written: plain Python, pyplot and `interact`."""

import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import FloatSlider, IntSlider, interact

from tools import plain


def draw(exploration: float, step_size: float, sweeps: int) -> None:
    steps = plain.collect(plain.hand_rule(), exploration)
    _, curve, _ = plain.td(steps, step_size, sweeps)
    q = plain.q_learning(steps, step_size, sweeps)
    filled, empty, thin = plain.coverage(steps)
    score, samples = plain.exact_return(plain.greedy(q)), plain.samples(steps)

    figure, axes = plt.subplot_mosaic("v01;v23;c45", figsize=(11, 4.7))
    axes["v"].plot(curve)
    axes["v"].set(title="V convergence", xlim=(0, 200), ylim=(0, 30))
    axes["c"].barh(["well", "thin", "empty"], [filled - thin, thin, empty])
    for action in range(6):
        values = [row[action] if samples[s, action] else np.nan for s, row in enumerate(q)]
        image = axes[str(action)].imshow(np.reshape(values, (9, 27)), vmin=15, vmax=50)
        axes[str(action)].set_title(f"action {action}")
    figure.colorbar(image, ax=[axes[name] for name in "135"])
    figure.suptitle(f"Exact return {score:.2f}")
    plt.show()


def dashboard() -> None:
    interact(
        draw,
        exploration=FloatSlider(0.2, min=0, max=1, step=0.01, description="Exploration"),
        step_size=FloatSlider(0.1, min=0.01, max=1, step=0.01, description="Step size"),
        sweeps=IntSlider(40, min=0, max=200, description="Sweeps"),
    )
