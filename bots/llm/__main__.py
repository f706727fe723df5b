"""`python -m bots.llm` plays for the model that the arena describes in its environment."""

import os
import sys
from importlib.util import find_spec

import msgspec

from bots.kit import run
from referee.match.models import MODEL_VARIABLE, ModelSetup

if MODEL_VARIABLE not in os.environ:
    sys.exit("The arena starts this bot. Enter a model as model:NAME, or see docs/llm.md")
if not find_spec("openai"):
    print(f"refuse a model needs the extra `llm`: {sys.executable} -m pip install openai")
else:
    from bots.llm.player import LanguageModel

    run(LanguageModel(msgspec.json.decode(os.environ[MODEL_VARIABLE], type=ModelSetup)))
