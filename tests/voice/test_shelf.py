import json

from companion.llm.local.speech.catalogue import VOICES
from companion.llm.local.speech.shelf import in_folder


def test_a_copy_of_the_downloads_gives_its_voices(tmp_path):
    offered = VOICES[0]
    model = offered.files[0].path(offered.folder(tmp_path))
    model.parent.mkdir(parents=True)
    model.touch()
    model.with_suffix(".onnx.json").write_text(json.dumps({"language": {"code": "en_US"}}))
    assert [voice.path for voice in in_folder(tmp_path).voices] == [model]
