"""The model folder on disk, and the pretrained encoder that it builds on."""

import hashlib
import shutil
from pathlib import Path

from qelens.atomic import atomic_output
from qelens.errors import QelensError
from qelens.model.manifest import ENCODER_FOLDER, WEIGHTS_FILE, EncoderName, Manifest

ENCODER_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def find_encoder(encoder: EncoderName, model_folder: Path | None = None) -> Path:
    """The copy inside the model folder, else the named folder, else the hub's, fetched once."""
    if model_folder is not None and (model_folder / ENCODER_FOLDER).is_dir():
        return model_folder / ENCODER_FOLDER
    if Path(encoder.name).is_dir():
        return Path(encoder.name)
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        # With a commit as the revision, a cached file is returned without any request.
        paths = [
            hf_hub_download(encoder.name, name, revision=encoder.revision) for name in ENCODER_FILES
        ]
    except (OSError, ValueError) as error:
        raise QelensError(
            f"Could not get the encoder {encoder.name} from the Hugging Face hub. Without a "
            f"network, put its {', '.join(ENCODER_FILES)} in a folder named '{ENCODER_FOLDER}' "
            f"inside the model folder. The hub said: {error}"
        ) from error
    return Path(paths[0]).parent


def copy_encoder(encoder_folder: Path, model_folder: Path) -> None:
    (model_folder / ENCODER_FOLDER).mkdir()
    for name in ENCODER_FILES:
        shutil.copyfile(encoder_folder / name, model_folder / ENCODER_FOLDER / name)


def copy_model(
    folder: Path, out: Path, manifest: Manifest | None = None, with_encoder: bool = False
) -> None:
    """Copy a model, perhaps with a new manifest. `with_encoder` makes the copy work offline."""
    manifest = manifest or Manifest.read(folder)
    with atomic_output(out) as draft:
        draft.mkdir()
        inside = [f"member-{number}" for number, _ in enumerate(manifest.members, start=1)]
        manifest.model_copy(update={"members": inside}).write(draft)
        if not inside:
            _copy_weights(folder, manifest, draft, with_encoder)
        for member, name in zip(manifest.members, inside, strict=True):
            own = Manifest.read(folder / member)
            (draft / name).mkdir()
            own.write(draft / name)
            _copy_weights(folder / member, own, draft / name, with_encoder)


def _copy_weights(folder: Path, manifest: Manifest, out: Path, with_encoder: bool) -> None:
    shutil.copyfile(folder / WEIGHTS_FILE, out / WEIGHTS_FILE)
    if with_encoder or (folder / ENCODER_FOLDER).is_dir():
        copy_encoder(find_encoder(manifest.encoder, folder), out)


def weights_digest(folder: Path) -> str:
    folders = Manifest.read(folder).weight_folders(folder)
    digests = [file_digest(path / WEIGHTS_FILE) for path in folders]
    return hashlib.sha256("".join(digests).encode()).hexdigest() if digests[1:] else digests[0]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
