"""What a column's name says it holds. Numbers alone cannot tell a cause from a consequence.

Each pattern is matched with whole words of the name, in lower case and perhaps in the plural.
"""

import re

from lfitx._core.names import name_words

JOB = (
    "job|title|position|role|occupation|profession|department|dept|division|unit|agency|grade|level"
    "|band|class|classification|step|rank|tier|scale|range|midpoint|market|plan|schedule"
)
MERIT = (
    "merit|education|edu|degree|diploma|qualified|qualification|eligible|eligibility|skill"
    "|licen[cs]e|licensed|certified|certificate|certification|experience|tenure|seniority|service"
    "|year|yr|hour|hr|fte|age|test|exam|written|oral|gpa|credit|fico|debt|dti|ltv|marital"
    "|citizenship|veteran"
)
SCORE = "score|rating|rated|risk|decile|percentile|point|mark|performance"
MEASURE = f"{SCORE}|income"
BANDS = "text|label|band|bin|category|cat|class|level|letter"
HISTORY = "pre|prior|previous|previously|prev|past|history|earlier"
DECISION = (
    "outcome|decision|decided|disposition|verdict|action|offer|offered|hired|selected"
    "|approved|approval|accepted|admitted|enrolled|granted|funded|originated|promoted|onboarding"
    "|onboarded|rejected|rejection|denied|denial|declined|refused|refusal|terminated|termination"
    "|severance|sentence|sentenced|predicted|prediction|probability"
)
RESULT = "result"
STATUS = "status|stage|state|reason|final|flag"
AFTERMATH = r"\w*recid\w*|reoffend\w*|rearrest\w*"
EXTRA_PAY = "bonus|overtime|ot|allowance|stipend|commission|longevity|benefit|severance|raise"
TOTAL = "total|gross|net"
PAY = f"pay|paid|salary|salaries|wage|earning|compensation|comp|remuneration|gross|{EXTRA_PAY}"
# On a payroll these name pay too, as in "Annual Rate" and "Regular".
BASE = "base|basic|regular|annual|hourly|monthly"
TIME_SPANS = "hours|hrs|days|weeks|months|years"
BIRTH = "dob|birth|birthdate|birthday|born"
REMARKS = "note|comment|remark|narrative|feedback|essay"
ATTRIBUTES = ("sex|gender|male|female", "race|racial|ethnic|ethnicity", f"age|{BIRTH}")


def says(name: str, *patterns: str) -> bool:
    """Tell whether any word of a name fits one of the patterns."""
    pattern = re.compile(f"({'|'.join(patterns)})s?")
    return any(map(pattern.fullmatch, name_words(name)))
