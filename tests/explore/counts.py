"""Ways to read the numbers in a sentence, and to count an explorer's fits."""

import re


def percents(text):
    """Each percentage in the text, as a share."""
    return [float(digits) / 100 for digits in re.findall(r"([\d.]+)\s%", str(text))]


def spy_on_fits(monkeypatch, kind):
    """A list that gains the rows of each call of that class's `fit`."""
    calls, fit = [], kind.fit

    def spy(self, X, y, **options):
        calls.append(X)
        return fit(self, X, y, **options)

    monkeypatch.setattr(kind, "fit", spy)
    return calls
