"""Two of scikit-learn's bundled data sets, with names that read well in a picture."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd


def wine() -> "tuple[pd.DataFrame, pd.Series]":
    """13 measurements of 178 Italian wines, and each wine's cultivar.

    The data are from Forina and others, by way of the UCI Machine Learning Repository.

    Returns
    -------
    X : DataFrame
    y : Series

    Examples
    --------
    >>> X, y = wine()
    >>> X.shape, y[0]
    ((178, 13), 'cultivar 1')
    """
    from sklearn.datasets import load_wine

    X, codes = load_wine(return_X_y=True, as_frame=True)
    X = X.rename(columns={"od280/od315_of_diluted_wines": "OD280/OD315"})
    X.columns = X.columns.str.replace("_", " ")
    return X, ("cultivar " + (codes + 1).astype(str)).rename("cultivar")


def digits() -> "tuple[pd.DataFrame, np.ndarray]":
    """The 8 x 8 pixels of 1,797 handwritten digits, from 0 to 16, and which digit each one is.

    The data are from Alpaydin and Kaynak, by way of the UCI Machine Learning Repository.

    Returns
    -------
    pixels : DataFrame
    digit : array

    Examples
    --------
    >>> pixels, digit = digits()
    >>> pixels.shape, pixels.columns[9]
    ((1797, 64), 'row 2, col 2')
    """
    from sklearn.datasets import load_digits

    pixels, digit = load_digits(return_X_y=True, as_frame=True)
    pixels.columns = [f"row {row}, col {column}" for row in range(1, 9) for column in range(1, 9)]
    return pixels, digit.to_numpy()


def digit_halves() -> "tuple[pd.DataFrame, pd.DataFrame]":
    """The top and the bottom 4 x 8 pixels of the `digits`.

    Returns
    -------
    top, bottom : DataFrame

    Examples
    --------
    >>> top, bottom = digit_halves()
    >>> top.shape, bottom.columns[0]
    ((1797, 32), 'row 5, col 1')
    """
    pixels, _ = digits()
    return pixels.iloc[:, :32], pixels.iloc[:, 32:]
