"""The user's code, which both engines run as it stands."""

from typing import Any


def tariff(value: float, weight: int) -> int:
    if weight < 10:
        return int(value * 150)
    return int(value * 120) + weight if weight < 50 else int(value * 100) + 2 * weight


def site_number(site: str) -> int:
    return int(site.partition("-")[2])


def logistic(df: Any) -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression().fit(df.drop(columns="label").to_numpy(), df["label"])


def forest(df: Any) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    model = RandomForestClassifier(n_estimators=20, max_depth=8, random_state=0)
    return model.fit(df.drop(columns="label").to_numpy(), df["label"])
