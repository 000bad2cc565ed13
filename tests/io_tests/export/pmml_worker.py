"""Score rows in a PMML engine. A line of JSON holds a document and rows, and gets one back."""

import json
import sys


def pypmml(document):
    from pypmml import Model, PMMLContext

    PMMLContext.getOrCreate(gateway="jpype", java_opts=["-XX:TieredStopAtLevel=1"])
    model = Model.fromString(document)
    # Its other ways in round floats to ten digits, or make a call to Java for each row.
    return lambda rows: json.loads(model.predict(json.dumps(rows)))


def jpmml(document):
    from jpmml_evaluator import make_evaluator

    model = make_evaluator(document.encode())
    return lambda rows: list(map(model.evaluate, rows))


if __name__ == "__main__":
    for line in sys.stdin:
        document, rows = json.loads(line)
        try:
            answer = {"pypmml": pypmml, "jpmml": jpmml}[sys.argv[1]](document)(rows)
        except Exception as error:
            answer = f"{type(error).__name__}: {error}"
        print(json.dumps(answer), flush=True)
