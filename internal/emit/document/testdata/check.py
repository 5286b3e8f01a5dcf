"""Exits with the objects on which the generated models and the API server disagree."""
import json
import sys

from models.v1_site import V1Site
from pydantic import ValidationError

wrong = []
with open("cases.json") as cases:
    for case in json.load(cases):
        try:
            V1Site.model_validate_json(json.dumps(case["object"]))
            error = None
        except ValidationError as refusal:
            error = refusal
        if (error is None) != case["accepted"]:
            wrong.append(f"{case}: {error}")
sys.exit("\n".join(wrong) or None)
