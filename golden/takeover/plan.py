"""The files that take a Golden Demo project over. Nothing is written here."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from goldguard.core import layout, markdown
from goldguard.core.errors import InputError
from goldguard.core.files import read_exact, read_text
from goldguard.core.project import Feature, Project
from goldguard.core.settings import SETTINGS_SCHEMA
from goldguard.core.spec import find_criteria, read_criteria
from goldguard.core.spec.document import parse_document
from goldguard.core.terminal import counted
from goldguard.core.tree import files_in
from goldguard.core.yamlfile import parse_yaml
from goldguard.golden.literals import find_examples
from goldguard.golden.model.goldens import golden_path, is_vacant
from goldguard.golden.takeover import CONFIG, FOLDER, REPORT, VECTOR_LIST
from goldguard.golden.takeover.conversion import Conversion, criteria_for
from goldguard.golden.takeover.originals import OldVector, read_config, read_golden, read_vectors
from goldguard.golden.vectors.entries import entry_yaml, flow_yaml
from goldguard.golden.vectors.file import content_id
from goldguard.golden.vectors.schema import VECTORS_SCHEMA

_NEW_FEATURE = "001-golden-demo"


@dataclass
class Takeover:
    """The files in the order to write them, the report last, and what is `left` or was changed."""

    feature: Feature
    summary: str = ""
    files: dict[Path, bytes] = field(default_factory=dict)
    left: list[str] = field(default_factory=list)


def plan_takeover(project: Project, has_locks: bool) -> Takeover:
    """What to write. Locks hold the project's settings, so with one the new go into the feature's file."""
    folder = project.root / FOLDER
    originals = read_vectors(folder / VECTOR_LIST)
    plan = Takeover(_home(project, originals))
    feature, stated = plan.feature, project.settings.stated
    settings = read_config(folder / CONFIG, plan.left)
    if not (settings | stated).keys() & {"real_cmd", "call"}:
        plan.left.append(f"There is no real_cmd to carry over. Add one to {layout.SETTINGS}.")
    texts = _spec_and_plan(plan, originals)
    documents = [parse_document(text, path) for path, text in texts.items()]
    pairs = {content_id("lit", [one.input, one.output]) for each in documents for one in find_examples(each)}
    program = settings if "real_cmd" in settings else stated | settings
    conversion = Conversion(folder, program, find_criteria(documents[0]), pairs, plan.left)
    conversion.convert(originals)
    is_shared = not has_locks and _add_settings(plan, project, settings)
    _add_goldens_and_fixtures(plan, conversion)
    vectors = _vector_file(feature, conversion, {} if is_shared else settings)
    _add(plan, feature.vectors_file, vectors.encode())
    plan.summary = (
        f"Carried {counted(len(conversion.carried), 'vector')}, {counted(len(conversion.goldens), 'golden')} "
        f"and {counted(len(settings), 'setting')} over from {FOLDER} to {project.relative(feature.folder)}"
    )
    plan.files[feature.folder / REPORT] = _report(plan).encode()
    return plan


def _home(project: Project, originals: Sequence[OldVector]) -> Feature:
    """The feature that gets Golden Demo's one list: that whose spec it quotes most."""
    features = [feature for feature in project.features() if feature.spec.is_file()]
    if not features:
        return Feature(project, project.root / layout.SPECS / _NEW_FEATURE)
    specs = {feature: read_criteria(feature.spec) for feature in features}
    quotes = {feature: sum(bool(criteria_for(old, specs[feature])) for old in originals) for feature in specs}
    best = [feature for feature in features if quotes[feature] == max(quotes.values())]
    if len(best) == 1:
        return best[0]
    try:
        return project.feature()
    except InputError:
        remedy = f"Run init again with {layout.FEATURE_VARIABLE} set to its folder."
        raise InputError("does not show which feature it is for.", remedy, project.root / FOLDER) from None


def _spec_and_plan(plan: Takeover, originals: Sequence[OldVector]) -> dict[Path, str]:
    """The feature's documents. A project with no feature gets them from its root, as Golden Demo did."""
    feature = plan.feature
    if feature.spec.exists():
        return {path: read_text(path) for path in (feature.spec, feature.plan) if path.is_file()}
    quoted = dict.fromkeys(old.get("criteria") for old in originals if "." not in old.number)
    lines = [f"- **FR-{number:03}**: {text}\n" for number, text in enumerate(filter(None, quoted), 1)]
    texts = {feature.spec: "# Criteria from Golden Demo's vectors\n\n## Requirements\n\n" + "".join(lines)}
    for path in (feature.spec, feature.plan):
        if (feature.root / path.name).is_file():
            texts[path] = read_text(feature.root / path.name)
    for path, text in texts.items():
        _add(plan, path, text.encode())
    return texts


def _add_settings(plan: Takeover, project: Project, settings: dict[str, Any]) -> bool:
    """Add them to the project's own file. False if that says something else, or cannot be added to."""
    path, stated = project.settings_file, project.settings.stated
    if "call" in stated or any(stated.get(key, value) != value for key, value in settings.items()):
        return False
    new = {key: value for key, value in settings.items() if key not in stated}
    saved = read_exact(path) if path.exists() else ""
    addition = ("\n" if saved else "") + f"# From {FOLDER}/{CONFIG}.\n" + _block(new, "")
    text = saved + addition.replace("\n", "\r\n" if "\r\n" in saved else "\n")
    try:
        is_read_back = parse_yaml(text.removeprefix("\ufeff"), path, SETTINGS_SCHEMA).data == stated | new
    except InputError:
        return False
    if new and is_read_back:
        plan.files[path] = text.encode()
    return is_read_back


def _add_goldens_and_fixtures(plan: Takeover, conversion: Conversion) -> None:
    feature, folder = plan.feature, conversion.folder
    for target, source in conversion.goldens.items():
        _add(plan, golden_path(feature, target), source.encode())
    fixtures = {vector["fixture"] for vector in conversion.vectors if "fixture" in vector}
    accounted = {f"{old.name}_golden.py" for old in conversion.carried}
    for path in _own_files(folder / "golden"):
        is_empty = path.suffix == ".py" and not path.is_symlink() and read_golden(path).kind == "none"
        if path.name not in accounted and not is_empty and not any(path.name in line for line in plan.left):
            name = path.relative_to(folder)
            plan.left.append(f"{name}: it is the golden of no vector that was carried over.")
    for path in _own_files(folder / "fixtures"):
        inside = path.relative_to(folder / "fixtures")
        unused = f"fixtures/{inside.parts[0]}: no vector that was carried over uses it."
        if path.is_symlink():
            plan.left.append(f"fixtures/{inside}: it is a link.")
        elif inside.parts[0] in fixtures:
            _add(plan, feature.fixtures / inside, path.read_bytes())
        elif unused not in plan.left:
            plan.left.append(unused)


def _own_files(folder: Path) -> list[Path]:
    return [path for path in files_in(folder) if path.name != ".DS_Store"]


def _add(plan: Takeover, path: Path, content: bytes) -> None:
    """Plan one file. It replaces only what `scaffold` left empty."""
    feature = plan.feature
    if path == feature.vectors_file and path.is_file():
        lines = [line for line in read_text(path).splitlines(keepends=True) if line.strip() != "vectors:"]
        is_free = all(line.lstrip()[:1] in ("", "#") for line in lines)
        content = "".join([*lines, "\n"]).encode() + content if is_free else content
    else:
        is_free = is_vacant(path) if path.parent == feature.goldens else not path.exists()
    if not (is_free or (path.is_file() and path.read_bytes() == content)):
        remedy = "Move it aside, run `goldguard init` again, and then merge it into the new one."
        raise InputError("is in the way of Golden Demo's files, so none was carried over.", remedy, path)
    plan.files[path] = content


def _vector_file(feature: Feature, conversion: Conversion, settings: dict[str, Any]) -> str:
    sections = {"settings": settings, "targets": conversion.targets, "literals": conversion.literals}
    text = f"# From {FOLDER}. The pairs that the spec itself states run from there, and are not repeated.\n"
    text += "".join(f"{name}:\n{_block(keys, '  ')}" for name, keys in sections.items() if keys)
    text += "vectors:\n" + textwrap.indent("".join(map(entry_yaml, conversion.vectors)), "  ")
    parse_yaml(text, feature.vectors_file, VECTORS_SCHEMA)
    return text


def _block(keys: dict[str, Any], indent: str) -> str:
    return "".join(f"{indent}{key}: {flow_yaml(value)}\n" for key, value in keys.items())


def _report(plan: Takeover) -> str:
    sections = ["# Taken over from Golden Demo", markdown.plain(plan.summary) + "."]
    sections += ["While this file is here, `goldguard init` does not convert that folder again."]
    if left := "\n".join(f"- {markdown.plain(line)}" for line in plan.left):
        sections += ["## Not carried over as it was", left]
    return "\n\n".join(sections) + "\n"
