"""Synthetic tables that are hard on an audit's time."""

import numpy as np
import pandas as pd
from scipy.special import expit


def with_zip_codes(adult: pd.DataFrame, codes: int = 5_000) -> pd.DataFrame:
    """Add a column of zip codes, as text. Half of the people live among their own race."""
    rng = np.random.default_rng(0)
    race = pd.factorize(adult["race"], sort=True)[0]
    shares = np.bincount(race) / len(race)
    place = rng.random(len(race))
    among_own = (shares.cumsum() - shares)[race] + place * shares[race]
    place = np.where(rng.random(len(race)) < 0.5, among_own, place)
    names = np.char.mod("Z%05d", rng.permutation(99_999)[:codes])
    return adult.assign(zip=names[(place * codes).astype(int)])


def wide(rows: int, columns: int) -> pd.DataFrame:
    """Give numbers and categories in turn, a sex that leans on two numbers, and a decision."""
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(columns // 2, rows)).round(2)
    cells = {f"number_{n}": values for n, values in enumerate(numbers)}
    for n in range(columns // 2):
        cells[f"kind_{n}"] = rng.choice(list("abcdefgh")[: 2 + n % 7], rows)
    female = rng.random(rows) < expit(0.5 * numbers[:2].sum(axis=0))
    hired = rng.random(rows) < expit(0.6 * numbers[1:5].sum(axis=0) - 0.4 * female)
    return pd.DataFrame(cells).assign(sex=np.where(female, "f", "m"), hired=hired)


def court(rows: int = 7_214) -> pd.DataFrame:
    """Give the 53 columns of a raw court file, as text and numbers just as a CSV file holds them.

    There are names, case numbers, 14 dates, hundreds of charges, copies and mostly empty columns.
    The target, ``decile_score``, runs from 1 to 10.
    """
    rng = np.random.default_rng(0)

    def words(count: int, length: int) -> np.ndarray:
        syllables = rng.choice([a + b for a in "bdklmnrst" for b in "aeiou"], (count, length))
        return np.array(["".join(each) for each in syllables])

    def skewed(values: np.ndarray) -> pd.Series:
        shares = 1 / np.arange(1, len(values) + 1)
        return pd.Series(rng.choice(values, rows, p=shares / shares.sum()))

    def charges(count: int) -> pd.Series:
        return skewed(np.char.add(np.char.add(words(count, 4), " "), words(count, 3)))

    def dates(days: np.ndarray, form: str = "%Y-%m-%d") -> pd.Series:
        return pd.Series(pd.Timestamp("2013-01-01") + pd.to_timedelta(days, "D")).dt.strftime(form)

    def cases() -> pd.Series:
        return pd.Series(np.char.mod("13%06dCF10A", rng.permutation(10**5)[:rows]))

    def later(mean: float) -> np.ndarray:
        return rng.exponential(mean, rows)

    def deciles(risk: np.ndarray) -> np.ndarray:
        return pd.qcut(risk + rng.normal(size=rows), 10, labels=False) + 1

    races = ["African-American", "Caucasian", "Hispanic", "Other", "Asian", "Native American"]
    race = rng.choice(races, rows, p=[0.512, 0.34, 0.088, 0.053, 0.0045, 0.0025])
    lean = race == races[0]
    age = (18 + rng.gamma(2, 9 - 2 * lean)).astype(int)
    priors = rng.negative_binomial(0.7, 0.2 - 0.06 * lean)
    risk = 0.8 * np.log1p(priors) - 0.05 * (age - 35) + 0.2 * lean
    score, violence, day = deciles(risk), deciles(risk), rng.integers(730, size=rows)
    again = rng.random(rows) < expit(0.6 * risk - 0.7)
    violent, jailed = again & (rng.random(rows) < 0.24), again & (rng.random(rows) < 0.67)
    booked, arrested = rng.random(rows) < 0.96, rng.random(rows) < 0.16
    first, last = skewed(words(2_800, 3)), skewed(words(4_000, 4))
    entry, second, stamp = day - later(2), day + later(200), "%Y-%m-%d %H:%M:%S"
    degrees, bands = np.char.mod("(%s)", ["M1", "M2", "F3", "F2", "F1"]), ["Low", "Medium", "High"]
    return pd.DataFrame(
        {
            "id": np.sort(rng.permutation(rows * 3 // 2)[:rows]) + 1,
            "name": first + " " + last,
            "first": first,
            "last": last,
            "screening_date": dates(day),
            "sex": np.where(rng.random(rows) < 0.19, "Female", "Male"),
            "dob": dates(-365.25 * (age - 3 + rng.random(rows))),
            "age": age,
            "age_cat": np.array(["Under 25", "25 - 45", "Over 45"])[np.digitize(age, [25, 45])],
            "race": race,
            **{f"juv_{x}_count": rng.poisson(0.05 + 0.05 * lean) for x in ("fel", "misd", "other")},
            "decile_score": score,
            "priors_count": priors,
            "days_b_screening_arrest": pd.Series(np.floor(entry - day)).where(booked),
            "c_jail_in": dates(entry, stamp).where(booked),
            "c_jail_out": dates(entry + later(15), stamp).where(booked),
            "c_case_number": cases(),
            "c_offense_date": dates(entry - later(10)).where(~arrested),
            "c_arrest_date": dates(entry).where(arrested),
            "c_days_from_screening": later(20).round(),
            "c_charge_degree": np.where(rng.random(rows) < 0.65, "F", "M"),
            "c_charge_desc": charges(440),
            "is_recid": again.astype(int),
            "r_case_number": cases().where(again),
            "r_charge_degree": skewed(degrees).where(again),
            "r_days_from_arrest": pd.Series(later(15).round()).where(jailed),
            "r_offense_date": dates(second).where(again),
            "r_charge_desc": charges(340).where(again),
            "r_jail_in": dates(second + later(15)).where(jailed),
            "r_jail_out": dates(second + later(50)).where(jailed),
            "violent_recid": np.nan,
            "is_violent_recid": violent.astype(int),
            "vr_case_number": cases().where(violent),
            "vr_charge_degree": skewed(degrees).where(violent),
            "vr_offense_date": dates(second + later(30)).where(violent),
            "vr_charge_desc": charges(80).where(violent),
            "type_of_assessment": "Risk of Recidivism",
            "decile_score.1": score,
            "score_text": np.array(bands)[np.digitize(score, [5, 8])],
            "screening_date.1": dates(day),
            "v_type_of_assessment": "Risk of Violence",
            "v_decile_score": violence,
            "v_score_text": np.array(bands)[np.digitize(violence, [5, 8])],
            "v_screening_date": dates(day),
            "in_custody": dates(day + later(60)).where(booked),
            "out_custody": dates(day + 60 + later(60)).where(booked),
            "priors_count.1": priors,
            "start": later(10).astype(int),
            "end": np.where(again, second - day, 1_186 - day).astype(int),
            "event": jailed.astype(int),
            "two_year_recid": (again & (second - day < 730)).astype(int),
        }
    )
