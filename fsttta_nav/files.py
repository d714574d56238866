"""Reading typed JSON, and writing files so that a crash never leaves half of one."""

import gzip
import hashlib
import json
import os
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter

from fsttta_nav.errors import InputError, one_line

MAX_JSON_BYTES = 256 * 2**20
MAX_YAML_BYTES = 2**20

Content = TypeVar("Content")


def shared_folder(name: str) -> Path:
    """Return the package's `config` or `msg` folder: a checkout's, or else the installed one."""
    root, *above = Path(__file__).parents[1:]
    candidates = [root / name] if (root / "package.xml").is_file() else []
    candidates += [prefix / "share" / "fsttta_nav" / name for prefix in above]
    return next(filter(Path.is_dir, candidates), candidates[0])


def read_json(path: Path, schema: type[Content]) -> Content:
    """Read a .json or .json.gz file, and check it against a type that pydantic knows."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            content = stream.read(MAX_JSON_BYTES + 1)
        if len(content) > MAX_JSON_BYTES:
            raise ValueError(f"larger than the limit of {MAX_JSON_BYTES >> 20} MB")
        return TypeAdapter(schema).validate_python(json.loads(content))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file: {one_line(error)}") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON: {error}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {one_line(error)}") from error


def read_json_lines(path: Path, schema: type[Content]) -> list[Content]:
    """Read a .jsonl file, and check each line against a type that pydantic knows."""
    adapter, items = TypeAdapter(schema), []
    with path.open("rb") as stream:
        for number, line in enumerate(stream, 1):
            try:
                items += [adapter.validate_python(json.loads(line))] if line.strip() else []
            except (ValueError, RecursionError) as error:
                raise InputError(f"{path}: line {number}: {one_line(error)}") from error
    return items


def read_yaml(path: Path) -> Any:
    """Read a small YAML file."""
    try:
        if path.stat().st_size > MAX_YAML_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_YAML_BYTES >> 20} MB")
        return yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML: {one_line(error)}") from error


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with `content` in one step."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, content: object, indent: int | None = 2) -> None:
    """Write strict JSON atomically."""
    write_atomically(path, (json.dumps(content, indent=indent, allow_nan=False) + "\n").encode())


def sha256_of(paths: Iterable[Path]) -> str:
    """Hash the files' contents, in the order given."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            while block := stream.read(2**20):
                digest.update(block)
    return digest.hexdigest()
