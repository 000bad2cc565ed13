"""(d) Normalized PW of sex and race for low and high income, under CAIM and census bins."""

from common import CENSUS_BINS, adult, flags, panels, save

import lfitx
from lfitx import stats

SETTINGS = {
    "CAIM": {"discretizer": "caim"},
    "census bins": {"discretizer": "hash", "bins": CENSUS_BINS},
}


def main(description: str | None = __doc__, *, weighted: bool = False) -> None:
    options = flags(description)
    frame = adult(options)
    form = "weighted" if weighted else "counted"
    figure, axes = panels(len(SETTINGS))
    for (name, how), panel in zip(SETTINGS.items(), axes, strict=True):
        program = lfitx.learn(frame, "income", weight="fnlwgt", **how)
        table = stats.partial_weight(program).query("attribute in ('sex', 'race')")
        table = table.pivot(index=["attribute", "value"], columns="outcome", values=f"{form}_share")
        conflicts = program.conflict_share["income"]
        print(f"\n{name}: {len(program.rules):,} rules, {conflicts:.0%} of rows in conflict")
        print(table.round(4).to_string())
        table.droplevel(0).plot.barh(
            ax=panel, title=name, xlabel=f"normalized PW, {form}", ylabel=""
        )
    save(figure, options, f"adult_pw_{form}")


if __name__ == "__main__":
    main()
