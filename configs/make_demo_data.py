"""Train a few models on data sets bundled with scikit-learn and statsmodels, and write their predictions to data/.

Every prediction is out of fold, so no model has seen the row that it answers. data/README.md credits the data.
"""

from pathlib import Path

import polars as pl
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from statsmodels.datasets import anes96

FOLDER = Path(__file__).parent / "data"
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def logistic(strength=1.0):
    return make_pipeline(StandardScaler(), LogisticRegression(C=strength, max_iter=1000))


def write(name, **columns):
    pl.DataFrame(columns).with_row_index("id").write_csv(FOLDER / f"{name}.csv", float_precision=4)


tumours = load_breast_cancer()
diagnosis = tumours.target_names[tumours.target]
for name, model in {"tumours_bayes": GaussianNB(), "tumours_logistic": logistic()}.items():
    malignant = cross_val_predict(model, tumours.data, diagnosis, cv=FOLDS, method="predict_proba")[:, 1]
    write(name, actual=diagnosis, p_malignant=malignant, radius=tumours.data[:, 0])

digits = load_digits()
for name, model in {
    "digits_tree": DecisionTreeClassifier(max_depth=8, random_state=0),
    "digits_logistic": logistic(),
}.items():
    write(name, actual=digits.target, predicted=cross_val_predict(model, digits.data, digits.target, cv=FOLDS))

# One class in ten, and a model so heavily regularised that it never answers it.
is_eight = ["eight" if digit == 8 else "other" for digit in digits.target]
write("eights", actual=is_eight, predicted=cross_val_predict(logistic(0.001), digits.data, is_eight, cv=FOLDS))

# The model sees each person's politics, view of the candidates and background, and not their party.
survey = anes96.load_pandas().data.astype(int)
features = survey[["selfLR", "ClinLR", "DoleLR", "age", "educ", "income"]]
vote = [("Clinton", "Dole")[each] for each in survey["vote"]]
leanings = pl.Series([f"{how} liberal".strip() for how in ("extremely", "", "slightly")] + ["moderate"])
leanings.append(pl.Series([f"{how} conservative".strip() for how in ("slightly", "", "extremely")]))
write(
    "voters",
    actual=vote,
    p_Dole=cross_val_predict(logistic(), features, vote, cv=FOLDS, method="predict_proba")[:, 1],
    politics=leanings.gather(survey["selfLR"].to_numpy() - 1),
    party=[("Democrat", "independent", "Republican")[(each > 2) + (each > 3)] for each in survey["PID"]],
    age=survey["age"].to_numpy(),
    news_days=survey["TVnews"].to_numpy(),
    town_thousands=survey["popul"].to_numpy(),
)
