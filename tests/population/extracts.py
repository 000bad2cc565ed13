"""Synthetic tables shaped like raw extracts: a payroll, a mortgage register and a court file."""

import numpy as np
import pandas as pd
from scipy.special import expit

STARTS, ENDS = (
    ["Al", "Bor", "Cam", "Dun", "El", "Far", "Gil", "Hal"],
    ["a", "den", "ley", "o", "ton"],
)
WORDS = ["met", "goals", "late", "twice", "asked", "for", "training", "good", "with", "clients"]


def names(rng, size):
    return np.char.add(rng.choice(STARTS, size), rng.choice(ENDS, size))


def dates(days, form="%m/%d/%Y"):
    return (pd.Timestamp("2024-01-01") - pd.to_timedelta(np.rint(days), "D")).strftime(form)


def payroll(size=1500, seed=0):
    """Pay follows a scale by job and step, and the jobs are partly segregated by sex."""
    rng = np.random.default_rng(seed)
    job = np.minimum(rng.geometric(0.08, size), 40) - 1
    female = rng.random(size) < expit(rng.normal(0, 1.5, 40))[job]
    days = rng.uniform(0, 7000, size)
    base = (rng.uniform(35_000, 120_000, 40)[job] * 1.03 ** np.minimum(days // 730, 6)).round(2)
    overtime = (rng.exponential(6000, size) * (rng.random(size) < 0.6 - 0.3 * female)).round(2)
    columns = {
        "Emp #": rng.choice(10**7, size, replace=False),
        "LAST": names(rng, size),
        "FNAME": np.char.add(names(rng, size), np.where(female, "a", "")),
        "Salutation": np.where(female, rng.choice(["Ms.", "Mrs."], size), "Mr."),
        "Supervisor Name": names(rng, 12)[job % 12],
        "Gender": np.where(female, "F", "M"),
        "Descr": [f"Specialist {code}" for code in job],
        "Department Name": [f"Office of the Second District {code % 25}" for code in job],
        "Pay Grade": job % 15,
        "Hire Date": dates(days),
        "Review": [" ".join(words) for words in rng.choice(WORDS, (size, 6))],
        "Base Salary": base,
        "Hourly": (base / 2080).round(2),
        "Overtime Pay": overtime,
        "Total Gross": base + overtime,
    }
    return pd.DataFrame(columns)


def mortgages(size=2000, seed=0):
    """The columns and codes are those of the United States' public mortgage register."""
    rng = np.random.default_rng(seed)
    races = ["White", "Black or African American", "Asian", "Race Not Available"]
    race = rng.choice(4, size, p=[0.55, 0.17, 0.1, 0.18])
    income, ratio = rng.lognormal(4.4 - 0.3 * (race == 1), 0.5).round(), rng.uniform(40, 100, size)
    good = rng.random(size) < expit(2 * np.log(income / 45) - (ratio - 70) / 20)
    action = np.where(rng.random(size) < 0.2, rng.choice([4, 5, 6], size), np.where(good, 1, 3))
    made = np.isin(action, [1, 6])
    columns = {
        "activity_year": 2023,
        "loan_number": rng.choice(10**9, size, replace=False),
        "census_tract": 24031700000 + 100 * rng.integers(60, size=size),
        "derived_race": np.array(races)[race],
        "applicant_race-1": np.array([5, 3, 2, 6])[race],
        "derived_sex": rng.choice(["Male", "Female", "Joint", "Sex Not Available"], size),
        "applicant_age": rng.choice(["25-34", "35-44", "45-54", "8888"], size),
        "action_taken": action,
        "purchaser_type": np.where(made, rng.choice([0, 1, 2, 3, 71], size), 0),
        "loan_purpose": rng.choice([1, 2, 4, 31, 32], size),
        "lien_status": rng.choice([1, 2], size, p=[0.85, 0.15]),
        "loan_to_value_ratio": ratio.round(1),
        "interest_rate": np.where(made, rng.normal(6.5, 0.6, size).round(3), np.nan),
        "hoepa_status": np.where(made & (rng.random(size) < 0.9), 2, 3),
        "income": income,
        "denial_reason-1": np.where(action == 3, rng.integers(1, 10, size), 10),
    }
    return pd.DataFrame(columns)


def court(size=1500, seed=0):
    """Each defendant has a risk score from 1 to 10, and some are arrested again later."""
    rng = np.random.default_rng(seed)
    age, priors = rng.integers(18, 70, size), rng.geometric(0.3, size) - 1
    risk = priors / 3 - age / 20 + rng.normal(0, 0.7, size)
    decile = pd.qcut(risk, 10, labels=False) + 1
    again, days = rng.random(size) < expit(risk + 1.3), rng.uniform(800, 1500, size)
    first, last = names(rng, size), np.char.add(names(rng, size), names(rng, size))
    columns = {
        "id": np.sort(rng.choice(2 * size, size, replace=False)),
        "name": np.char.add(np.char.add(first, " "), last),
        "first": first,
        "last": last,
        "screening_date": dates(days, "%Y-%m-%d"),
        "sex": rng.choice(["Male", "Female"], size, p=[0.8, 0.2]),
        "dob": dates(365.25 * age + rng.uniform(0, 365, size), "%m/%d/%y"),
        "age": age,
        "age_cat": np.array(["Under 25", "25 - 45", "Over 45"])[np.digitize(age, [25, 46])],
        "race": rng.choice(["African-American", "Caucasian", "Hispanic"], size),
        "priors_count": priors,
        "c_jail_in": dates(days + 1, "%m/%d/%Y 3:04 PM"),
        "c_case_number": [f"13{number:06}CF10A" for number in rng.permutation(size)],
        "c_charge_desc": [
            f"Possession of Substance in Class {x}" for x in rng.integers(60, size=size)
        ],
        "decile_score": decile,
        "score_text": np.array(["Low", "Medium", "High"])[np.digitize(decile, [5, 8])],
        "v_decile_score": pd.qcut(risk + rng.normal(0, 0.9, size), 10, labels=False) + 1,
        "is_recid": again.astype(int),
        "r_charge_degree": np.where(again, rng.choice(["(F3)", "(M1)"], size), None),
        "r_offense_date": np.where(again, dates(days - rng.uniform(1, 700, size)), None),
    }
    return pd.DataFrame(columns)
