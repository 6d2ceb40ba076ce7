import numpy as np
from trials import Trial

from glmlib.algorithms.perceptron import perceptron
from glmlib.maths.margins import augment
from glmlib.teach import data


def primal_scores(points):
    order = np.array([1, 3, 3, 3, 2, 3, 3, 3, 1, 3, 3]) - 1
    *_, last = perceptron(*data.three_points(), order=order)
    return points @ last.w + last.b


def samples_with(G):
    """Samples whose Gram matrix is G."""
    values, vectors = np.linalg.eigh(G)
    return vectors * np.sqrt(values.clip(0))


def distance(point):
    G = [[point["G_{ii}"], point["G_{ij}"]], [point["G_{ji}"], point["G_{jj}"]]]
    first, second = samples_with(G)
    return np.linalg.norm(first - second)


def squared_length(point):
    steps = point["y_i"][:, None] * augment(samples_with(point["G_{ij}"]))
    z = np.repeat(steps, point["n_i"], axis=0).mean(axis=0)
    return z @ z


TRIALS = {
    "ex-dual-second": {
        "scores": Trial(
            lambda _: primal_scores(data.three_points()[0]),
            right=["4, 6, -2", "[4 , 6, −2]", "(9 - 5, 11 - 5, 3 - 5)"],
            wrong=["(3, 4, -1)", "(1, 1, -1)"],
        ),
        "new": Trial(
            lambda _: primal_scores(np.array([2, 1])),
            right=["0.0", "18 + 11 - 24 - 5", r"s = 2 \cdot 9 + 11 - 8 \cdot 3 - 5"],
            wrong=["2", "-5", "w.x + b"],
        ),
    },
    "ex-dual-gram": {
        "distance": Trial(
            distance,
            right=[
                "sqrt(G_ii + G_jj - 2 G_ij)",
                "(G_ii - G_ij - G_ji + G_jj)^(1/2)",
                r"\sqrt{G_{jj} + G_{ii} - 2G_{ji}}",
            ],
            wrong=["sqrt(G_ii + G_jj)", "sqrt(G_ii) - sqrt(G_jj)", "||x_i - x_j||"],
        ),
    },
    "ex-dual-certificate": {
        "length": Trial(
            squared_length,
            right=[
                "(1/T^2) sum_i sum_j n_i n_j y_i y_j (G_ij + 1)",
                r"\sum_{i,j} \frac{n_i y_i n_j y_j (1 + G_{ij})}{T^2}",
                r"\frac{1}{T^2} \sum_{i=1}^N \sum_{j=1}^N n_i n_j y_i y_j (G_{ji} + 1)",
                "((sum_i sum_j n_i n_j y_i y_j G_ij) + (sum_i n_i y_i)^2) / T^2",
            ],
            wrong=["z.z", "(sum_i n_i^2 (G_{ii} + 1)) / T^2"],
        ),
    },
}
