"""The schemas, as a validator reads them, accept what `twinstep` does and have its limits."""

import copy
import json
import re
import subprocess

import pytest
from jsonschema import Draft202012Validator

import twinstep


def printed(*arguments):
    return subprocess.run(["twinstep", *arguments], capture_output=True, check=True).stdout


SCHEMAS = json.loads(printed("schema")) | json.loads(printed("schema", "--kind", "frame-pair"))


def cases_of(kind):
    return sorted(twinstep.generate(kinds=[kind], cases=120), key=lambda case: len(str(case)))


def places(value, path=()):
    yield path, value
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(inner, (*path, key))


def changed(case, path, value):
    holder = case = copy.deepcopy(case)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return case


def refusal(case):
    try:
        twinstep.run(case)
    except ValueError as error:
        return str(error)
    return None


def one_of_each_field(kind):
    """Each field that cases of the kind have, in the smallest case that has it."""
    fields = {}
    for case in cases_of(kind):
        for path, value in places(case):
            name = tuple(key for key in path if isinstance(key, str))
            fields.setdefault((name, type(value)), (case, path, value))
    return fields.values()


@pytest.mark.parametrize("kind", SCHEMAS)
def test_generated_cases_are_valid(kind):
    validator = Draft202012Validator(SCHEMAS[kind]["case"])
    for case in cases_of(kind)[:100:4]:
        validator.validate(case)


@pytest.mark.parametrize("kind", SCHEMAS)
def test_what_is_out_of_range_on_any_board_is_invalid(kind):
    validator = Draft202012Validator(SCHEMAS[kind]["case"])
    refused = 0
    for case, path, value in one_of_each_field(kind):
        wrong = {int: [-(10**13), 10**13], str: ["tunneller", "?"]}.get(type(value), [])
        for bad in (changed(case, path, it) for it in wrong):
            if why := refusal(bad):
                refused += 1
                assert not validator.is_valid(bad), why
            limits = re.search(r"is outside (-?\d+)\.\.=(\d+)", why or "")
            for limit in limits.groups() if limits else []:
                good = changed(case, path, int(limit))
                assert validator.is_valid(good) or refusal(good), path
    assert refused >= 10


@pytest.mark.parametrize("kind", SCHEMAS)
def test_each_form_of_a_file_is_valid_only_if_its_case_is(kind):
    validator = Draft202012Validator(SCHEMAS[kind]["case"])
    good = cases_of(kind)[60]
    for case in good, good | {"unknown": 1}:
        whole = {"kind": kind, "$case": {key: case[key] for key in case if key != "kind"}}
        history = [good, {"repeat": 3, "case": good}]
        for form in whole, {"history": history, "case": case}, {"case": whole, "outcome": {}}:
            assert validator.is_valid(form) == (case is good), form
    assert validator.is_valid({"history": [good]}) and not validator.is_valid({})
