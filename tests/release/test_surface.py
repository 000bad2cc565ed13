"""Every name, parameter, flag and key that a release's manual shows is still there.

More may be added. Defaults and the figures of a new run may change, as the changelog then says.
"""

import inspect
from importlib import import_module

import pytest
from release import probes, second
from release.probes import key_paths

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
# The second release kept the whole surface of the first.
SURFACE, FLAGS = second.recorded("surface.json"), second.recorded("flags.json")
ANSWERS = probes.recorded("answers.json")
IN_THE_MANUAL = set(second.recorded("manual.json"))
# Keys of report.json that the changelog withdraws.
WITHDRAWN = {"too_small"}


def shown(names):
    return {name for name in names if name.rpartition("/")[2] in IN_THE_MANUAL - WITHDRAWN}


def assert_takes_the_same_calls(function, released, *, is_method=False):
    now = list(inspect.signature(function).parameters.values())[is_method:]
    by_name = {each.name: each for each in now}
    for position, (name, kind, _) in enumerate(released):
        if kind.startswith("VAR_"):
            assert kind in [each.kind.name for each in now]
        elif name in IN_THE_MANUAL:
            assert name in by_name
            assert by_name[name].kind.name in (kind, "POSITIONAL_OR_KEYWORD"), name
            assert kind == "KEYWORD_ONLY" or now[position].name == name
    required = {p.name for p in now if p.default is p.empty and not p.kind.name.startswith("VAR_")}
    assert required <= {name for name, _, default in released if default is None}


@pytest.mark.parametrize("path", SURFACE)
def test_a_public_name_keeps_its_parameters_and_members(path):
    module, name = path.split(":")
    assert name in import_module(module).__all__
    thing, released = getattr(import_module(module), name), SURFACE[path]
    # Results come from functions, and the manual never builds one.
    if "parameters" in released and name not in ("Finding", "Repair"):
        assert_takes_the_same_calls(thing, released["parameters"])
    if "bases" in released:
        assert set(released["bases"]) <= {base.__name__ for base in thing.__mro__}
    for member in shown(released.get("members", {})):
        assert member in {*dir(thing), *getattr(thing, "__dataclass_fields__", ())}
        if (parameters := released["members"][member]) is not None:
            assert_takes_the_same_calls(getattr(thing, member), parameters, is_method=True)


@pytest.mark.parametrize("name", FLAGS)
def test_a_command_keeps_its_flags(name):
    words = [word for flag, valued in FLAGS[name].items() for word in [flag, "1"][: 1 + valued]]
    # Flags are parsed before --help answers, and their values are checked only after.
    assert probes.command(name, *words, "--help") == 0
    assert probes.command(name, *words, "--never-released", "--help") == 2


def test_the_version_flag_stays(capfd):
    assert probes.command("--version") == 0
    assert capfd.readouterr().out.startswith("lfitx ")


def test_results_keep_their_attributes():
    for name, result in probes.results().items():
        assert [key for key in shown(ANSWERS["results"][name]) if not hasattr(result, key)] == []


def test_returned_tables_keep_their_columns():
    for name, columns in probes.table_columns().items():
        assert shown(ANSWERS["columns"][name]) - set(columns) == set(), name


def test_a_new_search_keeps_its_attributes():
    search = probes.new_search().fit(**probes.balancing_data())
    assert [key for key in shown(ANSWERS["attributes"]["search"]) if not hasattr(search, key)] == []


def test_a_new_report_keeps_its_keys_and_can_be_compared_with_a_stored_one():
    then = second.recorded("audit-pay/report.json")
    # Only a report that hides nothing has every key.
    audit = second.new_audit(
        "pay", since=second.STORED / "audit-pay", hide_below=0, check_rules=True
    )
    assert shown(key_paths(probes.migrated(then))) - key_paths(audit.to_dict()) == set()
    ratio = min(group["impact_ratio"] for group in then["protected"]["sex"]["groups"])
    assert pytest.approx(ratio) in list(audit.table("changes")["before"])


def test_a_new_repair_keeps_its_keys():
    then = second.recorded("repair-selection/repair.json")
    assert (
        shown(key_paths(probes.migrated(then)))
        - key_paths(second.new_repair("selection").to_dict())
        == set()
    )
