"""A small project for the acceptance tests. It shares no builder with the other tests, as it is locked."""

SPEC = """# Feature Specification: Double

## Requirements

- **FR-001**: It MUST double a small number.
- **FR-002**: It MUST double a large number.
- **FR-003**: It MUST look friendly.
"""
FEATURE = "specs/001-double"
RIGHT = "x * 2"
WRONG_WHEN_LARGE = "x * 2 if x < 100 else 4711"


def program(expression):
    return f"import json, sys\nx = json.loads(sys.argv[1])\nprint(json.dumps({expression}))\n"


def feature_files(folder=FEATURE, script="double.py", large=1):
    vectors = [{"id": "small", "covers": ["FR-001"], "input": 2, "output": 4}]
    vectors += [
        {"id": f"large-{number}", "covers": ["FR-002"], "input": number, "output": number * 2}
        for number in range(617, 617 + large)
    ]
    return {
        f"{folder}/spec.md": SPEC,
        f"{folder}/vectors.yaml": {
            "targets": {"default": {"real_cmd": f"python {script}"}},
            "vectors": vectors,
        },
    }


def shop(project, expression, large=1):
    return project.write(feature_files(large=large) | {"double.py": program(expression)})


def locked_shop(project, expression):
    shop(project, "None").commit()
    project.write({f"{FEATURE}/acceptance-tests.md": "## Not covered\n\n- FR-003: judged by eye\n"})
    project.goldguard("lock", status=0)
    project.write({"double.py": program(expression)}).commit()
    return project


def reports(project):
    """The HTML, JUnit and Markdown reports."""
    project.goldguard("report --html ../r.html --junit ../r.xml --markdown ../r.md", status=0)
    return [project.read(f"../r.{suffix}") for suffix in ("html", "xml", "md")]
