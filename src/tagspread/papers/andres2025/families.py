"""Experiment 2 with the eight families of classifier that the paper sets beside its forest."""

from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier
from sklearn.linear_model import Perceptron
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from tagspread.papers.andres2025.networks import Repeat
from tagspread.synchronous.forest import fit_distinct, predict_distinct
from tagspread.synchronous.population import CELLS
from tagspread.warehouse.records import Row


def family_trials(repeat: Repeat) -> list[Row]:
    """Each family at scikit-learn's defaults, on standardised features."""
    rng = repeat.rng
    training, testing = repeat.pools()
    rows = []
    for beta, phi in CELLS:
        train, test = training.cell(beta, phi, rng), testing.cell(beta, phi, rng)
        # Among equally near neighbours the first rows win, so the classes must not be in order.
        train = train[rng.permutation(len(train))]
        scaler, seed = StandardScaler().fit(train.features), int(rng.integers(2**32))
        X, y = scaler.transform(train.features), train.y
        models = {
            # To these two, a weighted row is not the same as a repeated one.
            "nearest_neighbours": KNeighborsClassifier().fit(X, y),
            "perceptron": Perceptron(random_state=seed).fit(X, y),
            "naive_bayes": GaussianNB().fit(X, y),
            "linear_svm": fit_distinct(LinearSVC(random_state=seed), X, y),
            "svm": fit_distinct(SVC(gamma=1 / X.shape[1]), X, y),
            "decision_tree": fit_distinct(DecisionTreeClassifier(random_state=seed), X, y),
            "adaboost": fit_distinct(AdaBoostClassifier(random_state=seed), X, y),
            "gradient_boosting": fit_distinct(GradientBoostingClassifier(random_state=seed), X, y),
        }
        for method, model in models.items():
            found = predict_distinct(model, scaler.transform(test.features))
            rows += repeat.trial(2, method, beta, phi).confusions(test.y, found)
    return rows
